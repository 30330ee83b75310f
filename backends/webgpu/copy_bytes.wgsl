// Copies bytes that are not whole words. An invocation rewrites one word of the destination.
struct Copy { destination: u32, source: u32, bytes: u32 }

var<push_constant> copy: Copy;
@group(0) @binding(0) var<storage, read_write> destination: array<u32>;
@group(0) @binding(1) var<storage, read_write> source: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let word = copy.destination / 4 + id.x;
    let first = max(4 * word, copy.destination);
    let end = min(4 * word + 4, copy.destination + copy.bytes);
    for (var to = first; to < end; to++) {
        let at = to - copy.destination + copy.source;
        let byte = (source[at / 4] >> (at % 4 * 8)) & 0xff;
        let shift = to % 4 * 8;
        destination[word] = (destination[word] & ~(0xffu << shift)) | (byte << shift);
    }
}
