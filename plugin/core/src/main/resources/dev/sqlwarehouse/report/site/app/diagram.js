'use strict';

/**
 * Draws linked boxes, laid out by dagre and zoomed by d3.
 * Each item has `parents`; `describe` gives its {title, caption, tone, href}, and `outside` for one that only borders on what is shown.
 */
const diagram = (() => {
  const BOX_HEIGHT = 42;
  const LONGEST_TITLE = 44;
  const SMALLEST_READABLE = 0.8;
  const TALLEST = 2400;
  const CONTROLS = 44;
  const BY_TOUCH = matchMedia('(pointer: coarse)');
  const ruler = document.createElement('canvas').getContext('2d');

  const shorten = text => text.length > LONGEST_TITLE ? `${text.slice(0, LONGEST_TITLE - 1)}…` : text;

  function widthOf(text, font) {
    ruler.font = `${font} system-ui, sans-serif`;
    return ruler.measureText(shorten(text)).width;
  }

  function layOut(items, describe, downward) {
    const ids = new Map(items.map((item, index) => [item, `n${index}`]));
    const graph = new dagre.graphlib.Graph().setGraph(
        {rankdir: downward ? 'TB' : 'LR', nodesep: 12, edgesep: 6, ranksep: downward ? 32 : 48, marginx: 20, marginy: 20});
    for (const item of items) {
      const box = describe(item);
      const width = 28 + Math.max(widthOf(box.title, '600 13px'), widthOf(box.caption, '11px'));
      graph.setNode(ids.get(item), {...box, item, width, height: BOX_HEIGHT});
      item.parents.filter(parent => ids.has(parent) && !(box.outside && describe(parent).outside))
          .forEach(parent => graph.setEdge(ids.get(parent), ids.get(item), {}));
    }
    dagre.layout(graph);
    return {
      downward,
      size: graph.graph(),
      boxes: graph.nodes().map(id => graph.node(id)),
      edges: graph.edges().map(edge => ({from: graph.node(edge.v), to: graph.node(edge.w), bends: graph.edge(edge).points.slice(1, -1)})),
    };
  }

  // Only an edge that skips a rank needs its bends.
  function pathOf({from, to, bends}, downward) {
    const side = (box, sign) => downward ? {x: box.x, y: box.y + sign * BOX_HEIGHT / 2} : {x: box.x + sign * box.width / 2, y: box.y};
    return d3.line(point => point.x, point => point.y).curve(downward ? d3.curveBumpY : d3.curveBumpX)(
        [side(from, 1), ...(bends.length > 1 ? bends : []), side(to, -1)]);
  }

  /** One box takes Tab, and the arrow keys lead from it to the nearest one that way. */
  function letArrowsMove(links, boxes, focus) {
    const start = boxes.find(box => box.item === focus) ?? boxes[0];
    links.attr('tabindex', box => box === start ? 0 : -1).on('keydown', (event, from) => {
      const [dx, dy] = {ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1]}[event.key] ?? [0, 0];
      const next = d3.least(boxes.filter(box => (box.x - from.x) * dx + (box.y - from.y) * dy > 1),
          box => Math.abs(box.x - from.x) * (dx ? 1 : 9) + Math.abs(box.y - from.y) * (dy ? 1 : 9));
      if (!(dx || dy) || event.altKey) return;
      // At the last box, the key would otherwise scroll the page away from the focus.
      event.preventDefault();
      if (!next) return;
      links.attr('tabindex', box => box === next ? 0 : -1).filter(box => box === next).node().focus();
    });
  }

  function draw(layer, {boxes, edges, downward}, focus) {
    const lines = layer.selectAll('path').data(edges).join('path').attr('class', 'edge').attr('d', edge => pathOf(edge, downward));
    const links = layer.selectAll('a').data(boxes).join('a')
        .attr('class', box => box.item === focus ? 'box focus' : box.outside ? 'box outside' : 'box')
        .attr('href', box => box.href)
        .attr('data-tone', box => box.tone)
        .attr('transform', box => `translate(${box.x - box.width / 2},${box.y - BOX_HEIGHT / 2})`)
        .on('pointerenter focus', (_, box) => lines.classed('lit', edge => edge.from === box || edge.to === box))
        .on('pointerleave blur', () => lines.classed('lit', false));
    links.append('title').text(box => `${box.title} (${box.caption})`);
    links.append('rect').attr('width', box => box.width).attr('height', BOX_HEIGHT).attr('rx', 6);
    links.append('text').attr('class', 'title').attr('x', 14).attr('y', 18).text(box => shorten(box.title));
    links.append('text').attr('class', 'caption').attr('x', 14).attr('y', 33).text(box => shorten(box.caption));
    letArrowsMove(links, boxes, focus);
    return links;
  }

  // Centres the whole if it fits at this scale; otherwise the focus, without leaving a margin empty.
  function offset(room, extent, wanted) {
    return extent <= room ? (room - extent) / 2 : Math.min(0, Math.max(room - extent, room / 2 - wanted));
  }

  return ({items, focus, describe}) => {
    // A page can grow downward, so a long chain is drawn that way.
    const room = document.getElementById('page').clientWidth - 58;
    const across = layOut(items, describe, false);
    const layout = across.size.width * SMALLEST_READABLE <= room ? across
        : d3.least([across, layOut(items, describe, true)], ({size}) => size.width);
    const {width, height} = layout.size;
    const frame = el('div', {class: 'diagram'});
    const scaleFor = available => Math.max(SMALLEST_READABLE, Math.min(1, available / width));
    frame.style.height = `${Math.min(TALLEST, height * scaleFor(room)) + CONTROLS}px`;
    const svg = d3.select(frame).append('svg').attr('aria-label', 'Lineage; the arrow keys move between its boxes');
    const layer = svg.append('g');
    const links = draw(layer, layout, focus);
    const unseen = el('span', {class: 'unseen'});

    const isInView = (box, at) => at.applyX(box.x - box.width / 2) >= 0 && at.applyX(box.x + box.width / 2) <= frame.clientWidth
        && at.applyY(box.y - BOX_HEIGHT / 2) >= 0 && at.applyY(box.y + BOX_HEIGHT / 2) <= frame.clientHeight;

    // The wheel scrolls the page unless Ctrl is held, and so does a single finger.
    const zoom = d3.zoom().scaleExtent([0.03, 2.5])
        .extent(() => [[0, 0], [frame.clientWidth, frame.clientHeight]])
        .filter(event => event.type === 'wheel' ? event.ctrlKey : event.touches ? event.touches.length > 1 : !event.button)
        .on('zoom', ({transform}) => {
          layer.attr('transform', transform);
          const outside = layout.boxes.filter(box => !isInView(box, transform)).length;
          unseen.textContent = outside > 0 ? `${Format.number(outside)} out of view: ${BY_TOUCH.matches ? 'use two fingers' : 'drag, or zoom out'}` : '';
        });
    svg.call(zoom);

    function revealFocus() {
      links.filter(':focus-visible').each((box, index, [link]) => {
        if (!isInView(box, d3.zoomTransform(svg.node()))) svg.call(zoom.translateTo, box.x, box.y);
        link.scrollIntoView({block: 'nearest'});
      });
    }
    links.on('focus.reveal', revealFocus);

    function fit() {
      const scale = scaleFor(frame.clientWidth);
      const centre = layout.boxes.find(box => box.item === focus) ?? {x: 0, y: 0};
      svg.call(zoom.transform, d3.zoomIdentity.translate(
          offset(frame.clientWidth, width * scale, centre.x * scale),
          CONTROLS - 12 + offset(frame.clientHeight - CONTROLS, height * scale, centre.y * scale)).scale(scale));
    }

    const button = (text, label, click) => el('button', {type: 'button', 'aria-label': label, click}, text);
    frame.append(el('div', {class: 'zoom'}, unseen,
        button('+', 'Zoom in', () => svg.call(zoom.scaleBy, 1.4)),
        button('−', 'Zoom out', () => svg.call(zoom.scaleBy, 1 / 1.4)),
        button('Fit', 'Fit as much as stays readable', fit)));
    // The frame learns its size late, and again when the window changes. A key may have moved the focus by then.
    Drawings.watch(frame, () => {
      fit();
      revealFocus();
    });
    return frame;
  };
})();
