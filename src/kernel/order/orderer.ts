import { Workspace, Workspaces } from '../sort/workspace.js';
import { type OrderKernels, orderWasm } from '../wasm/order.js';

/** An instance of assembly/order. */
export type Orderer = Workspace<OrderKernels>;

export const orderers = new Workspaces<Orderer>(() => new Workspace(orderWasm));
