export const STYLE = `
body { margin: 0 auto; padding: 24px; max-width: 1480px; background: #f4f5f7; color: #1f2937;
  font: 14px/1.45 system-ui, sans-serif; }
h1 { margin: 0; font-size: 22px; overflow-wrap: anywhere; }
h2 { margin: 0 0 8px; font-size: 15px; }
header p { margin: 2px 0 0; color: #4b5563; }
section { box-sizing: border-box; min-width: 0; padding: 14px 16px; background: #fff; border: 1px solid #e2e5ea;
  border-radius: 8px; break-inside: avoid; }
section p { margin: 6px 0 0; color: #6b7280; font-size: 12px; }
.tables, .figures { gap: 14px; margin-top: 14px; }
.tables { display: flex; flex-wrap: wrap; }
.tables section { flex: 1 1 auto; }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(310px, 1fr)); }
.figures svg { width: 100%; max-height: 380px; }
.scroll { overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 3px 8px; }
tbody tr { border-top: 1px solid #eef0f3; }
th { min-width: 8em; font-weight: normal; text-align: left; }
td { text-align: right; white-space: nowrap; }
thead { color: #6b7280; font-size: 12px; }
.passed { color: #15803d; font-weight: 600; }
.failed { color: #b91c1c; font-weight: 600; }
.undefined { color: #6b7280; }
ul { display: flex; flex-wrap: wrap; gap: 0 14px; margin: 4px 0 0; padding: 0; list-style: none; font-size: 12px;
  overflow-wrap: anywhere; }
li i { display: inline-block; width: 10px; height: 10px; margin-right: 5px; border-radius: 2px; }
`;
