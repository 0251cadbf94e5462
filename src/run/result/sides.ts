import { option, RanksumError } from '../../errors.js';
import type { Side } from '../../plan/job.js';

export function onSide({ code, wording }: RanksumError, { role }: Side): RanksumError {
  const name = `${role}Where`;
  return new RanksumError(code, `on the side of ${option(name)}, ${wording}`, { option: name });
}
