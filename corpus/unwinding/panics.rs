// Panics unwind through our frames and the standard library's, on several threads, and drop what they pass.
use std::collections::{BTreeMap, HashMap};
use std::hint::black_box;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{mpsc, Arc, Mutex};
use std::thread;

struct Noisy(String);

impl Drop for Noisy {
    fn drop(&mut self) {
        println!("dropping {}, panicking: {}", self.0, thread::panicking());
    }
}

#[inline(never)]
fn descend(depth: usize, numbers: &[u64]) -> u64 {
    let _noisy = Noisy(format!("depth {depth}"));
    if depth == 0 { numbers[black_box(9)] } else { descend(depth - 1, numbers) + 1 }
}

#[inline(never)]
fn values_at_the_panic(failing: u64) -> (u64, f64) {
    let mut integers: [u64; 12] = std::array::from_fn(|index| black_box(index as u64));
    let mut real = black_box(0.5);
    let _ = panic::catch_unwind(AssertUnwindSafe(|| {
        for step in 0..4 {
            for index in 1..12 {
                integers[index] = integers[index].wrapping_mul(31) ^ integers[index - 1];
            }
            integers[0] += 100 / black_box(failing ^ step);
            real *= 1.5;
        }
    }));
    (integers.iter().fold(0, |sum: u64, each| sum.rotate_left(5) ^ each), real)
}

fn main() {
    panic::set_hook(Box::new(|_| {}));
    let payload = panic::catch_unwind(|| descend(2, &[1, 2, 3])).unwrap_err();
    println!("{:?}", payload.downcast_ref::<String>());
    for failing in 0..5 {
        println!("{:?}", values_at_the_panic(failing));
    }

    let counts = Arc::new(Mutex::new(HashMap::new()));
    let (sender, receiver) = mpsc::channel();
    let workers: Vec<_> = (0..4u64)
        .map(|worker| {
            let (counts, sender) = (Arc::clone(&counts), sender.clone());
            thread::spawn(move || {
                for number in 0..200 {
                    *counts.lock().unwrap().entry(number % 7).or_insert(0) += worker;
                    sender.send(u128::from(number * worker) << 70).unwrap();
                }
                if worker % 2 == 1 {
                    panic::panic_any(worker);
                }
                worker
            })
        })
        .collect();
    drop(sender);
    println!("{}", receiver.iter().sum::<u128>());
    for worker in workers {
        println!("{:?}", worker.join().map_err(|payload| *payload.downcast::<u64>().unwrap()));
    }
    println!("{:?}", counts.lock().unwrap().iter().collect::<BTreeMap<_, _>>());

    let again = panic::catch_unwind(|| {
        let _guard = counts.lock().unwrap();
        let _noisy = Noisy("the holder of the lock".into());
        panic::resume_unwind(panic::catch_unwind(|| panic!("twice")).unwrap_err())
    });
    println!("{:?}, poisoned: {}", again.unwrap_err().downcast_ref::<&str>(), counts.is_poisoned());
}
