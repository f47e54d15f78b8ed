//! Four floats in plain Rust, which the compiler vectorises: the twin of the WASM operations.

pub type Quad = [f32; 4];

macro_rules! lanewise {
    ($($name:ident($a:ident, $b:ident) = $result:expr;)*) => {$(
        #[inline(always)]
        pub fn $name(a: Quad, b: Quad) -> Quad {
            let lane = |$a: f32, $b: f32| $result;
            [lane(a[0], b[0]), lane(a[1], b[1]), lane(a[2], b[2]), lane(a[3], b[3])]
        }
    )*};
}

lanewise! {
    add(a, b) = a + b;
    sub(a, b) = a - b;
    mul(a, b) = a * b;
    div(a, b) = a / b;
    max(a, b) = super::larger(a, b);
    min(a, b) = if b < a { b } else { a };
    add_to_exponent(a, b) = f32::from_bits(a.to_bits().wrapping_add(b.to_bits() << 23));
}

#[inline(always)]
pub fn splat(value: f32) -> Quad {
    [value; 4]
}

#[inline(always)]
pub fn abs([a, b, c, d]: Quad) -> Quad {
    [a.abs(), b.abs(), c.abs(), d.abs()]
}

#[inline(always)]
pub fn low_bytes(quads: [Quad; 4]) -> [i8; 16] {
    let mut bytes = [0; 16];
    for (byte, value) in bytes.iter_mut().zip(quads.as_flattened()) {
        *byte = value.to_bits() as i8;
    }
    bytes
}
