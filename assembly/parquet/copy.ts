/** From this length on, the call that `memory.copy` costs is worth it. */
const LONG_COPY: usize = 256;

/** Copies between blocks that do not overlap. It may write up to 32 bytes too many. */
@inline
export function copyLoosely(to: usize, from: usize, length: usize): void {
  if (length >= LONG_COPY) {
    memory.copy(to, from, length);
    return;
  }
  let done: usize = 0;
  do {
    v128.store(to + done, v128.load(from + done));
    v128.store(to + done, v128.load(from + done, 16), 16);
    done += 32;
  } while (done < length);
}

/** Repeats the output from `distance` bytes back, which may be fewer than `length`. It may write 16 bytes too many. */
@inline
export function repeatOutput(to: usize, distance: usize, length: usize): void {
  const from = to - distance;
  let done: usize = 0;
  if (length <= min<usize>(distance, 16)) {
    v128.store(to, v128.load(from));
  } else if (distance >= 16) {
    do {
      v128.store(to + done, v128.load(from + done));
      done += 16;
    } while (done < length);
  } else {
    // Each step appends all that there is of the pattern, and so doubles it, until a step is a whole vector.
    let step = distance;
    while (step < 16 && done < length) {
      v128.store(to + done, v128.load(from));
      done += step;
      step <<= 1;
    }
    for (; done < length; done += 16) v128.store(to + done, v128.load(to + done - step));
  }
}
