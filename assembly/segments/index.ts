export { addAxis, addRows, startCells } from './cube';
export * from './scan';
export { findRows } from './select';
