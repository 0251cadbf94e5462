import type { Shape } from '../columns/shape.js';
import type { Kept } from '../partial/recipe.js';
import { type Agenda, type Asking, agendaOf } from './agenda.js';
import { checkTargetOptions } from './ambiguities.js';
import type { Job } from './job.js';

/** What the first rows fix: by target, its columns and what is kept of them. */
export interface Layout {
  shapes: Shape[];
  agendas: Agenda[];
}

export function layoutOf({ form, targets }: Job, shapes: Shape[], asking?: Asking): Layout {
  const agendas = targets.map((target, index) => agendaOf(form, target, shapes[index], asking));
  if (form !== 'function') for (const agenda of agendas) checkTargetOptions(agenda, agendas);
  return { shapes, agendas };
}

/** The layout of a job whose states are there already. */
export function storedLayout({ form, targets }: Job, shapes: Shape[], kept: readonly Kept[]): Layout {
  const agendas = targets.map((target, index) => agendaOf(form, target, shapes[index], { stored: kept[index] }));
  return { shapes, agendas };
}
