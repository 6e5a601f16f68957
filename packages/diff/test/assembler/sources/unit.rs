// Generics, panics with their places, and a jump table.
#[cfg(more)]
pub fn extra(n: u32) -> &'static str { if n > 3 { "many" } else { "few" } }

pub struct Point(pub i32, pub [u8; 3]);

#[inline(never)]
pub fn larger<T: PartialOrd>(a: T, b: T) -> T { if a > b { a } else { b } }

pub fn pick(n: u8, values: &[i32], call: &dyn Fn(Point) -> i32) -> i32 {
    match n { 0 => values[2], 1 => larger(values[0], 4), 2 => call(Point(1, *b"abc")), 3 => larger(2.5, n as f64) as i32, _ => 9 }
}

pub fn joined(words: &[&str]) -> String { words.join("; ") }
