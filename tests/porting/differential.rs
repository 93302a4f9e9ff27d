//! Builds and runs the C++ halves, with Thrust's host back end.

use crate::bench::{Bench, Inputs, Item, OnHost, Record};
use crate::{ordered, random, ranges, segmented, streaming, table};
use scramjet::random::{Philox, shuffled};
use scramjet::{Par, Range, Seq, to_vec};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

/// Lengths, and how many different items there are.
const SHAPES: [(usize, u64); 9] =
    [(0, 1), (1, 9), (2, 9), (7, 9), (33, 1), (100, 20), (1000, 12), (4097, 3000), (20_001, 500)];

#[test]
#[ignore = "needs g++, and Thrust's headers in the folder that CCCL_INCLUDE names"]
fn thrust_agrees() {
    let folder = tempfile::tempdir().unwrap();
    let program = compile(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/porting/thrust/main.cpp"), folder.path());
    let mut all = Vec::new();
    for (len, kinds) in SHAPES {
        let data = inputs(len, kinds);
        let records = run(&program, &data);
        for (name, _) in table::algorithms() {
            assert!(records.contains_key(name), "`{name}` has no case");
        }
        let [a, b, sa, sb, flags, order, picks, offsets] = &data;
        let inputs = Inputs { a, b, sa, sb, flags, order, picks, offsets };
        all.extend(differences(&Seq, inputs, &records));
        all.extend(differences(&Par, inputs, &records));
    }
    assert!(all.is_empty(), "{}", all.join("\n"));
}

#[test]
#[ignore = "needs g++, and Thrust's headers in the folder that CCCL_INCLUDE names"]
fn the_guides_cpp_programs_pass() {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("program.cpp");
    let blocks: Vec<&str> = table::GUIDE.split("```cpp\n").skip(1).collect();
    assert_eq!(blocks.len(), 3);
    for block in blocks {
        let (text, _) = block.split_once("```").unwrap();
        fs::write(&source, text).unwrap();
        assert!(Command::new(compile(&source, folder.path())).status().unwrap().success(), "{text}");
    }
}

fn differences(on: &impl OnHost, inputs: Inputs, records: &BTreeMap<String, Record>) -> Vec<String> {
    let thrust = records.iter().map(|(name, record)| (name.as_str(), record)).collect();
    let bench = &mut Bench { inputs, thrust, differences: Vec::new() };
    streaming::items(on, bench);
    streaming::reductions(on, bench);
    streaming::scans(on, bench);
    streaming::finds(on, bench);
    streaming::selections(on, bench);
    ordered::sorts(on, bench);
    ordered::merges(on, bench);
    ordered::searches(on, bench);
    ranges::ranges(on, bench);
    segmented::segments(on, bench);
    segmented::runs_and_bins(on, bench);
    random::random_numbers(bench);
    assert!(bench.thrust.is_empty(), "only the C++ program has {:?}", bench.thrust.keys());
    bench.differences.iter().map(|what| format!("{on:?}, {} items, {what}", inputs.a.len())).collect()
}

/// The fields of [`Inputs`], in order.
fn inputs(len: usize, kinds: u64) -> [Vec<Item>; 8] {
    let mut random = Philox::with_stream(1, len as u64);
    let mut draw = |count: usize, bound: u64, least: Item| -> Vec<Item> {
        (0..count).map(|_| least + random.below(bound) as Item).collect()
    };
    let sorted = |items: &[Item]| {
        let mut items = items.to_vec();
        items.sort();
        items
    };
    let least = -(kinds as Item / 4);
    let (a, b) = (draw(len, kinds, least), draw(len, kinds, least));
    let (sa, sb) = (sorted(&a), sorted(&b[..len - len / 3]));
    let order = to_vec(&Seq, shuffled(len, 1).map(|i| i as Item)).unwrap();
    // Many short and empty segments, and then a few long ones.
    let offsets = sorted(&[draw(len / 20, len as u64 / 8 + 1, 0), draw(3, len as u64 + 1, 0)].concat());
    [a, b, sa, sb, draw(len, 2, 0), order, draw(len, len as u64, 0), offsets]
}

fn compile(source: &Path, folder: &Path) -> PathBuf {
    let headers = env::var_os("CCCL_INCLUDE").expect("CCCL_INCLUDE should name the folder that holds thrust/");
    let program = folder.join("program");
    let mut compiler = Command::new("g++");
    compiler.args(["-std=c++17", "-O0", "-ffp-contract=off", "-DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP"]);
    compiler.args(["-D__host__=", "-D__device__=", "-Wno-deprecated-declarations"]);
    compiler.arg("-isystem").arg(headers).arg(source).arg("-o").arg(&program);
    assert!(compiler.status().expect("g++ should be installed").success(), "{compiler:?} failed");
    program
}

/// A list of items goes either way as its length and then the items. A record is a line with its name, and five lists.
fn run(program: &Path, inputs: &[Vec<Item>]) -> BTreeMap<String, Record> {
    let mut child = Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let lists = inputs.iter().flat_map(|list| [list.len() as Item].into_iter().chain(list.iter().copied()));
    child.stdin.take().unwrap().write_all(&lists.flat_map(Item::to_ne_bytes).collect::<Vec<u8>>()).unwrap();

    let mut output = BufReader::new(child.stdout.take().unwrap());
    let mut records = BTreeMap::new();
    while let Some(name) = output.by_ref().lines().next() {
        let record = std::array::from_fn(|_| {
            let len = receive(&mut output, 1)[0];
            receive(&mut output, len as usize)
        });
        assert!(records.insert(name.unwrap(), record).is_none(), "two cases have one name");
    }
    assert!(child.wait().unwrap().success());
    records
}

fn receive(output: &mut impl Read, len: usize) -> Vec<Item> {
    let mut items = vec![0; len];
    output.read_exact(bytemuck::cast_slice_mut(&mut items)).unwrap();
    items
}
