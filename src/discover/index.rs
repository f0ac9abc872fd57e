//! Problems by id and alias, and which of them a path names.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::naming;
use crate::diagnostic::{Diagnostic, Result, file_name, shown};
use crate::files::children;
use crate::formats::{self, Format, builtin, own_folder_name};
use crate::model::text;

/// In a folder with more problems, aliases are read only when no id matches.
const MAX_EAGER_ALIASES: usize = 100;

pub struct Listing {
    pub id: String,
    /// `None` for a built-in problem.
    pub(super) place: Option<(PathBuf, Format)>,
    /// The lower wins a name clash.
    pub(super) rank: usize,
}

/// Listings by the key of an id or alias.
pub(super) type Names = HashMap<String, Vec<usize>>;

pub(super) struct Index {
    pub(super) listings: Vec<Listing>,
    pub(super) names: Names,
    pub(super) unread: Vec<usize>,
    with_all_aliases: OnceCell<Names>,
}

impl Listing {
    pub fn is_built_in(&self) -> bool {
        self.place.is_none()
    }

    pub fn is_from_library(&self) -> bool {
        self.place.as_ref().is_some_and(|(_, format)| format.is_library())
    }

    fn aliases(&self) -> Vec<String> {
        self.place.as_ref().map(|(dir, format)| format.aliases(dir)).unwrap_or_default()
    }
}

fn add_names(names: &mut Names, listing: usize, aliases: &[String]) {
    for alias in aliases {
        names.entry(naming::key(alias)).or_default().push(listing);
    }
}

impl Index {
    pub(super) fn build(roots: &[PathBuf], own_problems: &Path) -> Self {
        let mut listings: Vec<Listing> = Vec::new();
        let mut is_large = Vec::new();
        for (rank, root) in roots.iter().enumerate() {
            let found = formats::problems_below(root);
            is_large.push(found.len() > MAX_EAGER_ALIASES);
            listings.extend(found.into_iter().map(|(dir, format)| Listing {
                id: format.id(&dir),
                place: Some((dir, format)),
                rank,
            }));
        }
        // A folder of nothing but tests adds to the library's problem of that name, and does not hide it.
        let has_library = listings.iter().any(Listing::is_from_library);
        let is_addition = |listing: &Listing| {
            has_library
                && listing.place.as_ref().is_some_and(|(dir, format)| {
                    format.is_open_folder()
                        && dir.parent() == Some(own_problems)
                        && children(dir) == [dir.join("tests")]
                })
                && listings
                    .iter()
                    .any(|other| other.is_from_library() && own_folder_name(&other.id) == listing.id)
        };
        let additions: Vec<usize> =
            (0..listings.len()).filter(|number| is_addition(&listings[*number])).collect();
        for number in additions.into_iter().rev() {
            listings.remove(number);
        }
        let (mut names, mut unread) = (Names::with_capacity(listings.len()), Vec::new());
        for (number, listing) in listings.iter().enumerate() {
            add_names(&mut names, number, std::slice::from_ref(&listing.id));
            match is_large[listing.rank] {
                false => add_names(&mut names, number, &listing.aliases()),
                true => unread.extend((!listing.is_from_library()).then_some(number)),
            }
        }
        for (id, aliases) in builtin::names() {
            add_names(&mut names, listings.len(), &[aliases, vec![id.clone()]].concat());
            listings.push(Listing { id, place: None, rank: roots.len() });
        }
        Self { listings, names, unread, with_all_aliases: OnceCell::new() }
    }

    pub(super) fn all_names(&self) -> &Names {
        self.with_all_aliases.get_or_init(|| {
            let mut names = self.names.clone();
            self.unread
                .iter()
                .for_each(|number| add_names(&mut names, *number, &self.listings[*number].aliases()));
            names
        })
    }

    /// The candidates that win the clash: the earliest folder's, and among those the preferred.
    pub(super) fn best(&self, candidates: &[usize], is_preferred: impl Fn(&Listing) -> bool) -> Vec<usize> {
        // A copy of a problem hides it under its aliases too.
        let with_copies = candidates.iter().flat_map(|number| {
            let id = &self.listings[*number].id;
            let copies = self.names[&naming::key(id)].iter().filter(move |other| {
                self.listings[**other].id == *id && self.listings[*number].is_built_in()
            });
            copies.chain([number]).copied()
        });
        let mut best: Vec<usize> = with_copies.collect();
        let merit = |number: &usize| (self.listings[*number].rank, !is_preferred(&self.listings[*number]));
        let top = best.iter().map(merit).min();
        best.retain(|number| Some(merit(number)) == top);
        best.sort_unstable();
        best.dedup();
        best
    }

    /// `parts` is the file, then each folder upwards.
    pub(super) fn match_parts(
        &self,
        names: &Names,
        parts: &[&Path],
    ) -> Result<Option<(usize, bool, PathBuf)>> {
        let texts = naming::names_of(parts);
        let mut has_unknown_number = false;
        for (depth, name) in texts.iter().enumerate() {
            // BaekjoonHub names the file after the title alone.
            let title = texts.get(1).and_then(|folder| naming::numbered_title(folder));
            if depth == 0 && title.is_some_and(|(_, title)| naming::key(title) == naming::key(name)) {
                continue;
            }
            let site = naming::Site::of(&texts[depth..]);
            let phrases = naming::phrases(name, depth > 0, site);
            let hits: Vec<_> =
                phrases.iter().filter_map(|phrase| Some((phrase, names.get(&phrase.key)?))).collect();
            let is_within_longer = |phrase: &naming::Phrase| {
                hits.iter().any(|(other, _)| {
                    other.words.len() > phrase.words.len()
                        && phrase.words.clone().all(|word| other.words.contains(&word))
                })
            };
            let hits: Vec<_> = hits.iter().filter(|(phrase, _)| !is_within_longer(phrase)).collect();
            let Some((_, first)) = hits.first() else {
                has_unknown_number |= naming::is_numbered(name, depth > 0, site);
                continue;
            };
            // In `1000/15552.py` the folder is a range of problems, and the file names its own.
            if has_unknown_number && hits.iter().all(|(phrase, _)| text::is_number(&phrase.key)) {
                return Ok(None);
            }
            // Two contests may each have a problem `a`; the solution's folders tell which.
            let is_in_same_folder = |listing: &Listing| {
                listing
                    .place
                    .as_ref()
                    .and_then(|(dir, _)| dir.parent())
                    .is_some_and(|above| texts[1..].contains(&file_name(above)))
            };
            // Names that one problem answers to all together, like a number and its title, are no conflict.
            let is_one_problem =
                first.iter().any(|number| hits.iter().all(|(_, others)| others.contains(number)));
            let mut found: Vec<usize> = if is_one_problem {
                self.best(
                    &hits.iter().flat_map(|(_, numbers)| numbers.iter().copied()).collect::<Vec<_>>(),
                    is_in_same_folder,
                )
            } else if naming::numbered_title(name).is_some() {
                self.best(first, is_in_same_folder)
            } else {
                hits.iter().flat_map(|(_, numbers)| self.best(numbers, is_in_same_folder)).collect()
            };
            found.sort_unstable();
            found.dedup();
            return match found[..] {
                [only] => Ok(Some((
                    only,
                    hits.iter().all(|(phrase, _)| text::is_number(&phrase.key)),
                    parts[depth].to_owned(),
                ))),
                _ => Err(self.ambiguity(name, &found).file(parts[0])),
            };
        }
        Ok(None)
    }

    pub(super) fn ambiguity(&self, name: &str, found: &[usize]) -> Diagnostic {
        let describe = |number: &usize| match &self.listings[*number] {
            Listing { id, place: Some((dir, _)), .. } => format!("{id} ({})", shown(dir)),
            Listing { id, .. } => id.clone(),
        };
        Diagnostic::new(format!(
            "`{name}` could mean several problems: {}",
            text::listed(found.iter().map(describe), 8)
        ))
        .help("choose one with `-p PROBLEM`, or with a comment `judge: problem NAME`")
    }
}
