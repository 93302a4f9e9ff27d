//! What the cases of the differential test work on, and how each is compared with Thrust's record of it.

use scramjet::Result;
use scramjet::prelude::*;
use std::collections::BTreeMap;

pub type Item = i64;

/// What a case gave, and then the buffers of [`Work`] as it left them.
pub type Record = [Vec<Item>; 5];

pub trait OnHost: Policy<Space = Host> {}
impl<P: Policy<Space = Host>> OnHost for P {}

#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    /// Two ranges of one length, with repeated items.
    pub a: &'a [Item],
    pub b: &'a [Item],
    /// All of `a`, and two thirds of `b`, sorted.
    pub sa: &'a [Item],
    pub sb: &'a [Item],
    /// Zeros and ones.
    pub flags: &'a [Item],
    /// Every index once.
    pub order: &'a [Item],
    /// Any indices.
    pub picks: &'a [Item],
    /// The bounds of segments.
    pub offsets: &'a [Item],
}

/// The fresh buffers of a case: `d` and `e` are copies of `a` and `b`, and `o` and `p` are longer than any result.
pub struct Work {
    pub d: Vec<Item>,
    pub e: Vec<Item>,
    pub o: Vec<Item>,
    pub p: Vec<Item>,
}

impl Work {
    /// Hides the order within each part of `d`, which Thrust does not specify.
    pub fn sort_parts(&mut self, mid: usize) -> usize {
        self.d[..mid].sort();
        self.d[mid..].sort();
        mid
    }

    /// Replaces `d` with what `call` appends to an empty vector.
    pub fn grown(
        &mut self,
        on: &impl OnHost,
        room: usize,
        call: impl Fn(&mut Vector<Item, Host>) -> Result<()>,
    ) -> Result<()> {
        let mut vector = Vector::with_capacity(on, room)?;
        call(&mut vector)?;
        self.d = vector.to_vec()?;
        Ok(())
    }

    /// Lets `call` change `d` from any thread.
    pub fn shared(&mut self, on: &impl OnHost, call: impl Fn(AtomicView<Item, Host>) -> Result<()>) -> Result<()> {
        let mut vector = Vector::from_slice(on, &self.d)?;
        call(vector.atomic_view())?;
        self.d = vector.to_vec()?;
        Ok(())
    }
}

pub struct Bench<'a> {
    pub inputs: Inputs<'a>,
    /// The records that no case has claimed yet.
    pub thrust: BTreeMap<&'a str, &'a Record>,
    pub differences: Vec<String>,
}

impl<'a> Bench<'a> {
    pub fn case<R: Numbers>(&mut self, name: &str, call: impl FnOnce(&mut Work) -> Result<R>) {
        let Inputs { a, b, .. } = self.inputs;
        let blank = vec![-1; 2 * a.len() + 4];
        let mut work = Work { d: a.to_vec(), e: b.to_vec(), o: blank.clone(), p: blank };
        let returned = call(&mut work).unwrap_or_else(|error| panic!("{name}, on {} items: {error}", a.len()));
        self.compare(name, &[returned.numbers(), work.d, work.e, work.o, work.p]);
    }

    /// A case that gives how much of `d` and `e` is specified.
    pub fn keep(&mut self, name: &str, call: impl FnOnce(&mut Work) -> Result<usize>) {
        self.case(name, |work| {
            let len = call(work)?;
            work.d.truncate(len);
            work.e.truncate(len);
            Ok(len)
        });
    }

    pub fn exactly(&mut self, name: &str, numbers: &[Item]) {
        self.compare(name, &[numbers.to_vec(), vec![], vec![], vec![], vec![]]);
    }

    /// For floats that come from maths functions, whose last digits depend on the library.
    pub fn nearly(&mut self, name: &str, numbers: &[f64]) {
        let theirs: Vec<f64> = self.claim(name)[0].iter().map(|&bits| f64::from_bits(bits as u64)).collect();
        assert_eq!(numbers.len(), theirs.len());
        if !numbers.iter().zip(&theirs).all(|(x, y)| (x - y).abs() < 1e-12) {
            self.differences.push(format!("{name}: {numbers:?}, but Thrust has {theirs:?}"));
        }
    }

    fn claim(&mut self, name: &str) -> &'a Record {
        self.thrust.remove(name).unwrap_or_else(|| panic!("the C++ program has no case `{name}`"))
    }

    fn compare(&mut self, name: &str, ours: &Record) {
        for ((ours, theirs), part) in ours.iter().zip(self.claim(name)).zip(["result", "d", "e", "o", "p"]) {
            if ours != theirs {
                let i = ours.iter().zip(theirs).take_while(|(x, y)| x == y).count();
                let (ours, theirs) = (ours.get(i), theirs.get(i));
                self.differences.push(format!("{name}: {part}[{i}] is {ours:?}, but Thrust has {theirs:?}"));
            }
        }
    }
}

/// What an algorithm gives, as the C++ program reports it.
pub trait Numbers {
    fn numbers(self) -> Vec<Item>;
}

macro_rules! numbers {
    ($($T:ty),*) => {$(
        impl Numbers for $T {
            fn numbers(self) -> Vec<Item> {
                vec![Item::try_from(self).unwrap()]
            }
        }
    )*};
}
numbers!(Item, usize, bool);

impl Numbers for () {
    fn numbers(self) -> Vec<Item> {
        vec![]
    }
}

impl Numbers for Option<usize> {
    fn numbers(self) -> Vec<Item> {
        self.map_or(vec![-1], usize::numbers)
    }
}

impl<T: Numbers> Numbers for (T, T) {
    fn numbers(self) -> Vec<Item> {
        [self.0.numbers(), self.1.numbers()].concat()
    }
}

pub fn sizes(out: &mut [Item]) -> impl Sink<Host, Item = usize> {
    out.into_range().map_write(|size: usize| size as Item)
}

pub fn mix(x: Item) -> Item {
    3 * x + 1
}

pub fn blend(x: Item, y: Item) -> Item {
    2 * x - y
}

/// Associative, but not commutative: the last item that is odd, or else the first.
pub fn last_odd(x: Item, y: Item) -> Item {
    if odd(y) { y } else { x }
}

pub fn odd(x: Item) -> bool {
    x & 1 == 1
}

pub fn small(x: Item) -> bool {
    x < 7
}

/// A key under which different items tie, so that stability shows.
pub fn quarter(x: Item) -> Item {
    x >> 2
}

pub fn coarse(x: Item, y: Item) -> bool {
    quarter(x) < quarter(y)
}

pub fn alike(x: Item, y: Item) -> bool {
    quarter(x) == quarter(y)
}
