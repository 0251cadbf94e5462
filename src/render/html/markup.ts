import { type Mark, SYMBOLS } from '../estimates.js';

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function card(title: string, body: string, footnotes: readonly string[] = []): string {
  const small = footnotes.length > 0 ? `<p>${escapeHtml(footnotes.join(' '))}</p>` : '';
  return `<section><h2>${escapeHtml(title)}</h2>${body}${small}</section>\n`;
}

/** Cards side by side, as far as they fit. */
export function row(className: 'tables' | 'figures' | 'trends', cards: string[]): string {
  const body = cards.join('');
  return body && `<div class="${className}">${body}</div>\n`;
}

export function badge(mark: Mark): string {
  return `<span class="badge ${mark.toLowerCase().replace(' ', '-')}">${SYMBOLS[mark]} ${mark}</span>`;
}
