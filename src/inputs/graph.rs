//! Trees and graphs: checking one, drawing one, and contracting vertices.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::ops::RangeInclusive;

use super::draw::Random;
use super::expr::Values;
use super::syntax::{Shape, Spec};

pub type Edge = [i128; 2];

/// Every vertex that either end can be, also when a bound depends on the row or on the other end.
pub fn vertices(spec: &Spec, shape: Shape, values: &Values, rows: i128) -> Option<RangeInclusive<i128>> {
    let [first, second] = [shape.ends[0].min(shape.ends[1]), shape.ends[0].max(shape.ends[1])];
    let mut values = values.clone();
    let mut spans = Vec::new();
    for index in [1, rows.max(1)] {
        values.index = index;
        let (low, high) = spec.fields[first].span(&values)?;
        spans.push((low, high));
        for end in [low, high] {
            values.fields[first] = end;
            spans.push(spec.fields[second].span(&values)?);
        }
    }
    // With one vertex, `u in 1..n-1, v in u+1..n` allows no edge, yet the vertex is there.
    let lowest =
        spans.iter().filter(|(low, high)| low <= high).map(|span| span.0).min().unwrap_or(spans[0].0);
    Some(lowest..=spans.iter().filter(|(low, high)| low <= high).map(|span| span.1).max().unwrap_or(lowest))
}

fn count(vertices: &RangeInclusive<i128>) -> i128 {
    vertices.end() - vertices.start() + 1
}

fn unordered([from, to]: Edge) -> Edge {
    [from.min(to), from.max(to)]
}

/// Why the edges do not have the shape, with the edge that shows it if one does.
pub fn objection(
    shape: Shape,
    vertices: RangeInclusive<i128>,
    edges: &[Edge],
) -> Option<(Option<usize>, &'static str)> {
    let mut seen = HashSet::new();
    let mut parts = Parts::default();
    for (number, edge) in edges.iter().enumerate() {
        if shape.is_simple && edge[0] == edge[1] {
            return Some((Some(number), "this edge is a loop, but the graph must be simple"));
        }
        if shape.is_simple && !seen.insert(unordered(*edge)) {
            return Some((Some(number), "this edge repeats an earlier one, but the graph must be simple"));
        }
        if shape.is_connected && !parts.join(*edge) && shape.is_tree {
            return Some((Some(number), "this edge closes a cycle, but the edges must form a tree"));
        }
    }
    if shape.is_connected && parts.joins != count(&vertices) - 1 {
        return Some((None, "these edges do not connect all the vertices"));
    }
    (shape.is_acyclic && has_cycle(edges)).then_some((None, "these edges have a cycle, but must form a dag"))
}

/// Union-find over whichever vertices appear.
#[derive(Default)]
struct Parts {
    parents: HashMap<i128, i128>,
    joins: i128,
}

impl Parts {
    fn root(&mut self, mut vertex: i128) -> i128 {
        while let Some(&parent) = self.parents.get(&vertex) {
            let Some(&above) = self.parents.get(&parent) else { return parent };
            self.parents.insert(vertex, above);
            vertex = above;
        }
        vertex
    }

    /// False when the two ends were connected already.
    fn join(&mut self, edge: Edge) -> bool {
        let [from, to] = edge.map(|end| self.root(end));
        if from != to {
            self.parents.insert(from, to);
            self.joins += 1;
        }
        from != to
    }
}

fn has_cycle(edges: &[Edge]) -> bool {
    let mut vertices: HashMap<i128, (usize, Vec<i128>)> = HashMap::new();
    for [from, to] in edges {
        vertices.entry(*from).or_default().1.push(*to);
        vertices.entry(*to).or_default().0 += 1;
    }
    let mut free: Vec<i128> =
        vertices.iter().filter(|(_, (incoming, _))| *incoming == 0).map(|(vertex, _)| *vertex).collect();
    while let Some((_, targets)) = free.pop().and_then(|vertex| vertices.remove(&vertex)) {
        for target in targets {
            vertices.entry(target).and_modify(|(incoming, _)| {
                *incoming -= 1;
                free.extend((*incoming == 0).then_some(target));
            });
        }
    }
    !vertices.is_empty()
}

/// How many edges a simple graph on `size` vertices can have.
pub fn pairs(size: i128) -> i128 {
    size.saturating_mul(size - 1) / 2
}

fn allows_loops(shape: Shape, in_order: bool) -> bool {
    !shape.is_simple && !shape.is_acyclic && !in_order
}

fn is_possible(shape: Shape, size: i128, edges: i128, in_order: bool) -> bool {
    size >= 1
        && (!shape.is_connected || edges >= size - 1)
        && (!shape.is_tree || edges == size - 1)
        && (!shape.is_simple || edges <= pairs(size))
        && (allows_loops(shape, in_order) || size > 1 || edges == 0)
}

/// The outline of a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Any outline, with a tree of any style under it if it must be connected.
    Any,
    /// As `Any`, but the tree is a random one.
    Random,
    Path,
    /// A path whose edges are listed from its far end.
    ReversedPath,
    Star,
}

impl Form {
    /// Edge `number` of a path or a star on the vertices `0..size`. The edges after the first `size - 1` join
    /// near neighbours, which keeps a path deep, and no pair comes twice until all have come.
    pub fn edge(self, size: i128, number: i128) -> Option<Edge> {
        match self {
            Self::Any | Self::Random => None,
            _ if size < 2 => Some([0, 0]),
            Self::Path => {
                let (from, distance) = (number % size, 1 + number / size % (size - 1));
                Some([from, (from + distance) % size])
            }
            Self::ReversedPath => {
                Self::Path.edge(size, number).map(|[from, to]| [size - 1 - to, size - 1 - from])
            }
            Self::Star if number < size - 1 || size == 2 => Some([0, 1 + number % (size - 1)]),
            Self::Star => Self::Path.edge(size - 1, number - (size - 1)).map(|edge| edge.map(|end| end + 1)),
        }
    }
}

/// `None` when no such graph exists. With `in_order`, each edge goes from a lower vertex to a higher.
pub fn draw(
    random: &mut Random,
    shape: Shape,
    form: Form,
    vertices: RangeInclusive<i128>,
    rows: usize,
    in_order: bool,
) -> Option<Vec<Edge>> {
    let size = count(&vertices);
    if !is_possible(shape, size, rows as i128, in_order) {
        return None;
    }
    let regular: Option<Vec<Edge>> = (0..rows as i128).map(|number| form.edge(size, number)).collect();
    let mut edges = match regular {
        Some(edges) if rows > 0 && (in_order || shape.is_acyclic) => {
            edges.into_iter().map(unordered).collect()
        }
        Some(edges) if rows > 0 => edges,
        _ => random_edges(random, shape, form, size, rows, in_order),
    };
    edges.iter_mut().flatten().for_each(|end| *end += vertices.start());
    Some(edges)
}

fn random_edges(
    random: &mut Random,
    shape: Shape,
    form: Form,
    size: i128,
    rows: usize,
    in_order: bool,
) -> Vec<Edge> {
    let (wanted, pairs) = (rows as i128, pairs(size));
    let allows_loops = allows_loops(shape, in_order);
    let mut edges: Vec<Edge> = Vec::with_capacity(rows);
    if shape.is_connected {
        let style = if form == Form::Random { 5 } else { random.between(0, 5) };
        edges.extend((1..size).map(|child| match style {
            0 => [child - 1, child],
            1 => [0, child],
            2 => [(child - 1) / 2, child],
            3 => [random.between((child - 3).max(0), child - 1), child],
            _ => [random.between(0, child - 1), child],
        }));
    }
    let mut seen: HashSet<Edge> = HashSet::new();
    if shape.is_simple {
        seen.extend(&edges);
    }
    if shape.is_simple && wanted > pairs / 2 {
        let mut spare: Vec<Edge> = (0..size)
            .flat_map(|to| (0..to).map(move |from| [from, to]))
            .filter(|edge| !seen.contains(edge))
            .collect();
        random.shuffle(&mut spare);
        edges.extend(spare.into_iter().take(rows - edges.len()));
    }
    while edges.len() < rows {
        let edge = unordered([random.between(0, size - 1), random.between(0, size - 1)]);
        if (allows_loops || edge[0] != edge[1]) && (!shape.is_simple || seen.insert(edge)) {
            edges.push(edge);
        }
    }
    // Labels in order are a style too: they keep a path deep from its first vertex.
    let is_scrambled = !in_order && random.between(0, 3) > 0;
    if is_scrambled {
        let mut labels: Vec<i128> =
            (0..size).take(if size <= 2 * wanted + 2 { usize::MAX } else { 0 }).collect();
        random.shuffle(&mut labels);
        random.shuffle(&mut edges);
        for edge in &mut edges {
            *edge = edge
                .map(|end| usize::try_from(end).ok().and_then(|end| labels.get(end)).copied().unwrap_or(end));
            if !shape.is_acyclic && random.between(0, 1) == 0 {
                edge.reverse();
            }
        }
    }
    edges
}

/// For each removed vertex that can reach a kept one, the nearest. Merging by this keeps a tree a tree.
pub fn nearest_kept(edges: &[Edge], is_removed: impl Fn(i128) -> bool) -> HashMap<i128, i128> {
    let mut neighbours: BTreeMap<i128, Vec<i128>> = BTreeMap::new();
    for [from, to] in
        edges.iter().flat_map(|[from, to]| [[*from, *to], [*to, *from]]).filter(|[_, to]| is_removed(*to))
    {
        neighbours.entry(from).or_default().push(to);
    }
    let mut queue: VecDeque<Edge> =
        neighbours.keys().filter(|vertex| !is_removed(**vertex)).map(|kept| [*kept, *kept]).collect();
    let mut nearest = HashMap::new();
    while let Some([vertex, kept]) = queue.pop_front() {
        for next in neighbours.remove(&vertex).unwrap_or_default() {
            nearest.entry(next).or_insert_with(|| {
                queue.push_back([next, kept]);
                kept
            });
        }
    }
    nearest
}
