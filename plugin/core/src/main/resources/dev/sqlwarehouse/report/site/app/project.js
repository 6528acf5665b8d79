'use strict';

/** The project's nodes and columns, linked to each other. */
const Project = (() => {
  const byKey = new Map(DATA.nodes.map(node => [node.key, node]));
  const columnAt = ([key, id]) => byKey.get(key)?.columnsById.get(id);
  const columnsAt = addresses => addresses.map(columnAt).filter(Boolean);

  for (const node of DATA.nodes) {
    node.type = node.key.slice(0, node.key.indexOf('/'));
    node.href = `#/${node.type}/${encodeURIComponent(node.key.slice(node.type.length + 1))}`;
    node.parents = node.parents.map(key => byKey.get(key));
    node.heldBy = (node.heldBy ?? []).map(key => byKey.get(key));
    node.children = [];
    node.checks = [];
    node.columnsById = new Map(node.columns.map(column => [column.id, column]));
    for (const column of node.columns) {
      Object.assign(column, {node, href: `${node.href}/${encodeURIComponent(column.id)}`, children: [], decides: []});
    }
  }
  for (const node of DATA.nodes) {
    node.parents.forEach(parent => (node.check ? parent.checks : parent.children).push(node));
    columnsAt(node.rowOrigin?.inputs ?? []).forEach(column => column.decides.push(node));
    for (const column of node.columns) {
      column.parents = columnsAt(column.origin.inputs);
      column.parents.forEach(parent => parent.children.push(column));
      column.describedBy = column.describedAt && columnAt(column.describedAt);
    }
  }

  return {
    nodes: DATA.nodes,
    /** Every node but the tests. */
    tables: DATA.nodes.filter(node => !node.check),
    node: key => byKey.get(key),
    status: node => !node.last ? 'not run' : ['success', 'pass'].includes(node.last.status) && node.stale ? 'stale' : node.last.status,
    hasFailed: node => ['error', 'fail'].includes(node.last?.status),
    checksOf: column => column.node.checks.filter(({check}) => check.owner === column.node.key && check.column === column.id),
  };
})();
