//! Fills the `{placeholders}` of a language's commands.

use std::ffi::{OsStr, OsString};

#[derive(Clone, Debug, Default)]
pub struct Values(Vec<(&'static str, Vec<OsString>)>);

impl Values {
    pub fn with(self, name: &'static str, value: impl AsRef<OsStr>) -> Self {
        self.with_list(name, [value])
    }

    /// As a word by itself, this placeholder becomes one word for each item.
    pub fn with_list(
        mut self,
        name: &'static str,
        items: impl IntoIterator<Item = impl AsRef<OsStr>>,
    ) -> Self {
        self.0.retain(|(known, _)| *known != name);
        self.0.push((name, items.into_iter().map(|item| item.as_ref().to_owned()).collect()));
        self
    }

    /// One pass, so a path that itself holds braces stays as it is.
    pub fn fill(&self, template: &[String]) -> Vec<OsString> {
        let mut words = Vec::new();
        for word in template {
            match word.strip_prefix('{').and_then(|rest| self.get(rest.strip_suffix('}')?)) {
                Some(items) => words.extend_from_slice(items),
                None => words.push(self.fill_word(word)),
            }
        }
        words
    }

    fn fill_word(&self, word: &str) -> OsString {
        let mut parts = word.split('{');
        let mut filled = OsString::from(parts.next().unwrap_or(""));
        for part in parts {
            match part.split_once('}').and_then(|(name, rest)| Some((self.get(name)?, rest))) {
                Some((items, rest)) => {
                    filled.extend([items.join(OsStr::new(" ")).as_os_str(), rest.as_ref()])
                }
                None => filled.extend(["{", part].map(OsStr::new)),
            }
        }
        filled
    }

    fn get(&self, name: &str) -> Option<&[OsString]> {
        self.0.iter().find(|(known, _)| *known == name).map(|(_, items)| items.as_slice())
    }
}
