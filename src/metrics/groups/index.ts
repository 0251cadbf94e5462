// Per-group metrics are read in tasks, each of which holds whole groups and may run on another thread.
export type { GroupQuestion } from '../../kernel/groups.js';
export { GroupMeans } from './means.js';
export { type GroupTotals, runGroupTask } from './run.js';
export { groupTasks } from './tasks.js';
