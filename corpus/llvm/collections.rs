// The library's collections, closures, formatting and 128-bit arithmetic, in a program whose panics abort.
use std::collections::{BTreeMap, BinaryHeap, HashMap};
use std::cmp::Reverse;
use std::hint::black_box;

struct Random(u64);

impl Iterator for Random {
    type Item = u32;
    fn next(&mut self) -> Option<u32> {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        Some((self.0 >> 33) as u32)
    }
}

fn distances(edges: &HashMap<u32, Vec<(u32, u64)>>) -> BTreeMap<u32, u64> {
    let mut settled = BTreeMap::new();
    let mut waiting = BinaryHeap::from([Reverse((0, 0))]);
    while let Some(Reverse((distance, node))) = waiting.pop() {
        if *settled.entry(node).or_insert(distance) < distance {
            continue;
        }
        let onward = edges.get(&node).into_iter().flatten().filter(|(next, _)| !settled.contains_key(next));
        waiting.extend(onward.map(|&(next, length)| Reverse((distance + length, next))));
    }
    settled
}

#[no_mangle]
pub extern "C" fn main() -> i32 {
    let mut numbers: Vec<u32> = Random(black_box(7)).take(3000).collect();
    let mut edges: HashMap<u32, Vec<(u32, u64)>> = HashMap::new();
    for edge in numbers.chunks_exact(3) {
        edges.entry(edge[0] % 200).or_default().push((edge[1] % 200, u64::from(edge[2] % 50 + 1)));
    }
    let settled = distances(&edges);
    println!("{} nodes, the furthest {:?}", settled.len(), settled.iter().max_by_key(|(_, distance)| **distance));

    numbers.sort();
    let wide = numbers.iter().fold(1u128, |product, &number| product * u128::from(number | 1) % ((1 << 89) - 1));
    let mean = numbers.iter().map(|&number| f64::from(number)).sum::<f64>() / numbers.len() as f64;
    let bits: u32 = numbers.iter().map(|number| number.count_ones()).sum();
    println!("{wide:x} {mean:.3} {bits}");
    0
}
