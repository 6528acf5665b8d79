'use strict';

/**
 * Draws linked boxes, laid out by dagre and zoomed by d3.
 * Each item has `parents`; `describe` gives its {title, caption, tone, href}.
 */
const diagram = (() => {
  const BOX_HEIGHT = 42;
  const LONGEST_TITLE = 44;
  const SMALLEST_READABLE = 0.7;
  const ruler = document.createElement('canvas').getContext('2d');

  const shorten = text => text.length > LONGEST_TITLE ? `${text.slice(0, LONGEST_TITLE - 1)}…` : text;

  function widthOf(text, font) {
    ruler.font = `${font} system-ui, sans-serif`;
    return ruler.measureText(shorten(text)).width;
  }

  function layOut(items, describe) {
    const ids = new Map(items.map((item, index) => [item, `n${index}`]));
    const graph = new dagre.graphlib.Graph().setGraph({rankdir: 'LR', nodesep: 12, edgesep: 6, ranksep: 48, marginx: 20, marginy: 20});
    for (const item of items) {
      const box = describe(item);
      const width = 28 + Math.max(widthOf(box.title, '600 13px'), widthOf(box.caption, '11px'));
      graph.setNode(ids.get(item), {...box, item, width, height: BOX_HEIGHT});
      item.parents.filter(parent => ids.has(parent))
          .forEach(parent => graph.setEdge(ids.get(parent), ids.get(item), {}));
    }
    dagre.layout(graph);
    return {
      size: graph.graph(),
      boxes: graph.nodes().map(id => graph.node(id)),
      edges: graph.edges().map(edge => ({from: graph.node(edge.v), to: graph.node(edge.w), bends: graph.edge(edge).points.slice(1, -1)})),
    };
  }

  // Edges leave a box on its right and enter the next on its left. Only one that skips a rank needs its bends.
  function pathOf({from, to, bends}) {
    const points = [{x: from.x + from.width / 2, y: from.y}, ...(bends.length > 1 ? bends : []), {x: to.x - to.width / 2, y: to.y}];
    return d3.line(point => point.x, point => point.y).curve(d3.curveBumpX)(points);
  }

  function draw(layer, {boxes, edges}, focus) {
    const lines = layer.selectAll('path').data(edges).join('path').attr('class', 'edge').attr('d', pathOf);
    const links = layer.selectAll('a').data(boxes).join('a')
        .attr('class', box => box.item === focus ? 'box focus' : 'box')
        .attr('href', box => box.href)
        .attr('data-tone', box => box.tone)
        .attr('transform', box => `translate(${box.x - box.width / 2},${box.y - BOX_HEIGHT / 2})`)
        .on('pointerenter focus', (_, box) => lines.classed('lit', edge => edge.from === box || edge.to === box))
        .on('pointerleave blur', () => lines.classed('lit', false));
    links.append('title').text(box => `${box.title} (${box.caption})`);
    links.append('rect').attr('width', box => box.width).attr('height', BOX_HEIGHT).attr('rx', 6);
    links.append('text').attr('class', 'title').attr('x', 14).attr('y', 18).text(box => shorten(box.title));
    links.append('text').attr('class', 'caption').attr('x', 14).attr('y', 33).text(box => shorten(box.caption));
  }

  // Centres the whole if it fits at this scale; otherwise the focus, without leaving a margin empty.
  function offset(room, extent, wanted) {
    return extent <= room ? (room - extent) / 2 : Math.min(0, Math.max(room - extent, room / 2 - wanted));
  }

  return ({items, focus, describe, fillsPage = false}) => {
    const layout = layOut(items, describe);
    const {width, height} = layout.size;
    const frame = el('div', {class: fillsPage ? 'diagram fills' : 'diagram'});
    if (!fillsPage) frame.style.height = `${Math.min(460, Math.max(150, height + 50))}px`;
    const svg = d3.select(frame).append('svg').attr('aria-label', 'Lineage');
    const layer = svg.append('g');
    draw(layer, layout, focus);

    // Within a page, the wheel scrolls that page unless Ctrl is held.
    const zoom = d3.zoom().scaleExtent([0.03, 2.5])
        .extent(() => [[0, 0], [frame.clientWidth, frame.clientHeight]])
        .filter(event => event.type === 'wheel' ? fillsPage || event.ctrlKey : !event.button)
        .on('zoom', event => layer.attr('transform', event.transform));
    svg.call(zoom);

    function fit(smallest) {
      const scale = Math.max(smallest, Math.min(1, frame.clientWidth / width, frame.clientHeight / height));
      const centre = layout.boxes.find(box => box.item === focus) ?? {x: width / 2, y: height / 2};
      svg.call(zoom.transform, d3.zoomIdentity.translate(
          offset(frame.clientWidth, width * scale, centre.x * scale),
          offset(frame.clientHeight, height * scale, centre.y * scale)).scale(scale));
    }

    const button = (text, label, click) => el('button', {type: 'button', 'aria-label': label, click}, text);
    frame.append(el('div', {class: 'zoom'},
        button('+', 'Zoom in', () => svg.call(zoom.scaleBy, 1.4)),
        button('−', 'Zoom out', () => svg.call(zoom.scaleBy, 1 / 1.4)),
        button('Fit', 'Fit all', () => fit(0))));
    Drawings.watch(frame, () => fit(focus ? SMALLEST_READABLE : 0));
    return frame;
  };
})();
