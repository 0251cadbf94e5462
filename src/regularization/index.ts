export { RanksumError } from '../errors.js';
export * from './penalties.js';
export * from './steps.js';
