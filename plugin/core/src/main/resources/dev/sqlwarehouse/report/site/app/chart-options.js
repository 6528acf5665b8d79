'use strict';

/** The chart's warning columns that are true in a row. */
const warningsOf = ({roles, header}, row) => roles.warning.filter(name => row[header.indexOf(name)] === 'true');

/** The column without which a row has no place on a line or a timeline. */
const placedBy = ({type, roles}) => ({line: roles.x, timeline: roles.from})[type]?.[0];

/** The rows that have a place in the plot. */
const placedRows = chart => chart.rows.filter(row => row[chart.header.indexOf(placedBy(chart))] !== null);

/** A chart's rows as ECharts options. */
const chartOptions = (() => {
  const PALETTE = ['#3b6fd4', '#e8893a', '#2fa583', '#a463c9', '#d4556b', '#4bb2d6', '#b09a2e', '#7d8797'];
  const INSTANT = /^\d{4}-\d\d-\d\d([ T]|$)/;
  const ROW_HEIGHT = 38;
  const DAY = 86400000;
  const NEVER = Date.UTC(2900, 0);
  const STATES = {past: '#6b7686', current: PALETTE[0], future: PALETTE[3]};
  const JOINER = ' · ';
  const DATE = '{d} {MMM}\n{yyyy}';
  const DATES = {year: DATE, month: DATE, day: DATE, hour: '{HH}:{mm}\n{d} {MMM} {yyyy}', minute: '{HH}:{mm}\n{d} {MMM} {yyyy}'};
  const NARROWEST_VERSION = 4;

  const distinct = values => [...new Set(values)];
  const toNumber = cell => cell === null ? null : Number(cell);
  const shown = value => value == null || Number.isNaN(value) ? 'NULL'
      : `${Math.abs(value) > Number.MAX_SAFE_INTEGER ? '≈' : ''}${Format.number(value)}`;
  const coloursFor = count => count <= PALETTE.length ? PALETTE : d3.range(count).map(index => d3.hcl(360 * index / count, 60, 48 + index % 2 * 22).formatHex());
  const tick = value => value.toLocaleString('en', {notation: Math.abs(value) < 10000 ? 'standard' : 'compact', maximumSignificantDigits: 6});
  const toMillis = cell => Date.parse(cell.length === 10 ? cell : `${cell.replace(' ', 'T').replace('+00:00', '')}Z`);

  /** Reads a row's cells by their role in the chart. */
  function cellsOf({header, roles}) {
    const cell = (row, name) => row[header.indexOf(name)];
    return {
      cell,
      first: (row, role) => cell(row, roles[role][0]),
      text: (row, role) => roles[role].map(name => cell(row, name) ?? 'NULL').join(JOINER),
    };
  }

  // ECharts would read a string as HTML, so a tooltip is made of elements.
  const tooltip = (title, lines) => el('div', {class: 'tooltip'}, el('strong', {}, title), lines.map(line => el('div', {}, line)));

  /** Leaves out the last words where all names share them: first_touch_credit and linear_credit need no "credit". */
  function withoutSharedEnding(names) {
    const words = names.map(name => name.split('_'));
    while (words.every(each => each.length > 1 && each.at(-1) === words[0].at(-1))) words.forEach(each => each.pop());
    return words.map(each => each.join(' '));
  }

  /** The x values, and for each series a value at each of them. */
  function seriesOf(chart) {
    const {cell, text} = cellsOf(chart);
    const xs = distinct(chart.rows.map(row => text(row, 'x')));
    const series = (name, rows, y) => {
      const byX = new Map(rows.map(row => [text(row, 'x'), toNumber(cell(row, y))]));
      return {name, values: xs.map(x => byX.get(x) ?? null), byX};
    };
    const all = chart.roles.series.length === 0
        ? chart.roles.y.map(y => series(y, chart.rows, y))
        : [...d3.group(chart.rows, row => text(row, 'series'))].map(([name, rows]) => series(name, rows, chart.roles.y[0]));
    return {xs, all};
  }

  const categoryAxis = (data, look) => ({
    type: 'category', data, inverse: true, axisTick: {show: false}, axisLine: {lineStyle: {color: look.line}},
    axisLabel: {color: look.text, width: Math.min(220, look.width * 0.38), overflow: 'truncate',
      interval: 0, lineHeight: 14, formatter: label => label.replace(JOINER, '\n')},
  });

  const measureAxis = (type, look) => ({
    type, splitNumber: look.width < 480 ? 3 : 5, axisLine: {show: false}, axisTick: {show: false},
    splitLine: {show: true, lineStyle: {color: look.line}}, axisLabel: {color: look.quiet, hideOverlap: true, lineHeight: 14, formatter: {time: DATES, value: tick}[type]},
  });

  function intervals(chart, look) {
    const {first} = cellsOf(chart);
    return {
      type: 'custom', z: 5, silent: true, encode: {x: [1, 2], y: 0},
      data: chart.rows.map((row, index) => [index, toNumber(first(row, 'low')), toNumber(first(row, 'high'))]),
      renderItem(_, api) {
        const [[left, y], [right]] = [1, 2].map(end => api.coord([api.value(end), api.value(0)]));
        const line = (x1, y1, x2, y2) => ({type: 'line', shape: {x1, y1, x2, y2}, style: {stroke: look.text, lineWidth: 1.5}});
        return Number.isNaN(left + right) ? undefined
            : {type: 'group', children: [line(left, y, right, y), line(left, y - 7, left, y + 7), line(right, y - 7, right, y + 7)]};
      },
    };
  }

  function bar(chart, look) {
    const {text} = cellsOf(chart);
    const {xs, all} = seriesOf(chart);
    const hasInterval = chart.roles.low.length > 0;
    const warned = new Set(chart.rows.filter(row => warningsOf(chart, row).length > 0).map(row => text(row, 'x')));
    const greyIfWarned = (value, index) => warned.has(xs[index]) && all.length === 1 ? {value, itemStyle: {color: PALETTE.at(-1)}} : value;
    const label = {show: all.length === 1 && !hasInterval, position: 'right', color: look.text, formatter: ({value}) => shown(value)};
    return {
      height: xs.length * Math.max(ROW_HEIGHT, all.length * 8 + 14),
      legend: all.map(({name}) => name),
      margin: label.show ? 12 + 7 * d3.max(all[0].values, value => shown(value).length) : 0,
      xAxis: measureAxis('value', look),
      yAxis: categoryAxis(xs, look),
      tooltip: {trigger: 'axis', axisPointer: {type: 'shadow'}, formatter: ([{dataIndex}]) => tooltip(xs[dataIndex], [
        ...all.map(({name, values}) => `${name}: ${shown(values[dataIndex])}`),
        hasInterval && `from ${text(chart.rows[dataIndex], 'low')} to ${text(chart.rows[dataIndex], 'high')}`])},
      series: [
        ...all.map(({name, values}) => ({type: 'bar', name, data: values.map(greyIfWarned), label,
          barMaxWidth: 22, barGap: '10%', barCategoryGap: '25%',
          itemStyle: {borderRadius: 2, opacity: hasInterval ? 0.6 : 1}})),
        ...(hasInterval ? [intervals(chart, look)] : [])],
    };
  }

  function line(chart, look) {
    const {xs, all} = seriesOf(chart);
    const scale = xs.every(x => INSTANT.test(x)) ? 'time' : xs.every(x => Number.isFinite(Number(x))) ? 'value' : 'category';
    const place = {time: toMillis, value: Number, category: (_, index) => index}[scale];
    // Whole numbers along the axis are mostly years, months or ids, which take no separators.
    const whole = scale === 'value' && xs.every(x => /^-?\d+$/.test(x));
    return {
      height: 220,
      legend: all.map(({name}) => name),
      xAxis: {...measureAxis(scale, look), splitLine: {show: false}, scale: true, ...(scale === 'category' && {data: xs}),
        ...(whole && {minInterval: 1, axisLabel: {color: look.quiet, hideOverlap: true, formatter: x => String(x)}}),
        ...(scale === 'time' && xs.every(x => x.length === 10) && {minInterval: DAY})},
      yAxis: measureAxis('value', look),
      tooltip: {trigger: 'axis', formatter: ([{data: [, , index]}]) =>
          tooltip(xs[index], all.filter(({byX}) => byX.has(xs[index])).map(({name, values}) => `${name}: ${shown(values[index])}`))},
      // A series runs on past an x that only others have. A NULL breaks it, and may leave a point alone.
      series: all.map(({name, byX}) => ({
        type: 'line', name, showSymbol: byX.size < 60 || [...byX.values()].includes(null),
        data: d3.sort(xs.flatMap((x, index) => byX.has(x) ? [[place(x, index), byX.get(x), index]] : []), ([at]) => at)})),
    };
  }

  // Centred bars, because a funnel's sloping sides would show a loss after the last step.
  function funnel(chart, look) {
    const {xs, all: [{name, values}]} = seriesOf(chart);
    const widest = d3.max(values) ?? 0;
    const caption = index => shown(values[index]) + (values[0] && values[index] !== null ? ` (${Format.percent(values[index] / values[0])})` : '');
    function loss(index) {
      const [before, now] = [values[index - 1], values[index]];
      if (!before || now === null) return '';
      return now > before ? `gained ${shown(now - before)}` : `lost ${shown(before - now)}, ${Format.percent((before - now) / before)} of the step before`;
    }
    const captions = xs.map((_, index) => [caption(index), loss(index).replace(/ of the.*/, '')].filter(Boolean).join(JOINER));
    return {
      height: xs.length * ROW_HEIGHT - 20,
      xAxis: {type: 'value', show: false, max: widest || 1},
      yAxis: [
        {...categoryAxis(xs, look), axisLine: {show: false}},
        {...categoryAxis(captions, look), axisLine: {show: false}}],
      tooltip: {trigger: 'axis', axisPointer: {type: 'none'}, formatter: ([{dataIndex}]) => tooltip(xs[dataIndex], [`${name}: ${caption(dataIndex)}`, loss(dataIndex)])},
      series: [
        {type: 'bar', stack: 'step', silent: true, color: 'transparent', data: values.map(value => (widest - value) / 2)},
        {type: 'bar', stack: 'step', barCategoryGap: '14%', color: PALETTE[0], itemStyle: {borderRadius: 3}, data: values}],
    };
  }

  function timeline(chart, look) {
    const {first, text} = cellsOf(chart);
    const writtenAt = Date.parse(DATA.writtenAt);
    const versions = chart.rows.map(row => {
      const to = first(row, 'to') === null ? Infinity : toMillis(first(row, 'to'));
      const from = toMillis(first(row, 'from'));
      const state = from > writtenAt ? 'future' : to <= writtenAt ? 'past' : 'current';
      // An end such as 9999-12-31 stands for none.
      return {row, key: text(row, 'key'), label: text(row, 'label'), from, to, state, open: !(to < NEVER)};
    });
    // Versions of one key that overlap get a lane each.
    const lanes = [];
    for (const [key, own] of d3.group(versions, version => version.key)) {
      const firstLane = lanes.length;
      for (const version of d3.sort(own, ({from}) => from)) {
        const free = lanes.slice(firstLane).findIndex(({to}) => to <= version.from);
        version.lane = free < 0 ? lanes.length : firstLane + free;
        lanes[version.lane] = {key, to: version.to};
      }
    }
    const keys = lanes.map(({key}) => key);
    const [start, latest] = d3.extent(versions.flatMap(({from, to, open}) => open ? [from] : [from, to]));
    // The axis runs on towards the present, and past it only as far as it takes to show the last version.
    const length = latest - start || DAY;
    const end = Math.max(latest + length / 25, Math.min(writtenAt, latest + length / 2));
    const lengthOf = ({from, to, open}) => (open ? end : to) - from;
    // Short versions are drawn last, so that their neighbours do not cover them.
    versions.sort((one, other) => lengthOf(other) - lengthOf(one));
    const short = versions.filter(version => lengthOf(version) / (end - start) * look.width * 0.6 < NARROWEST_VERSION).length;
    const renderItem = ({dataIndex, coordSys}, api) => {
      const {label, state} = versions[dataIndex];
      const [[from, y], [to]] = [1, 2].map(edge => api.coord([api.value(edge), api.value(0)]));
      const [left, right] = [Math.max(from, coordSys.x), Math.min(to, coordSys.x + coordSys.width)];
      const isShort = to - from < NARROWEST_VERSION + 2;
      const width = isShort ? NARROWEST_VERSION : Math.max(1, right - left - 2);
      const height = isShort ? 32 : 24;
      return {
        type: 'rect', shape: {x: left, y: y - height / 2, width, height, r: 2}, style: {fill: STATES[state], stroke: look.card, lineWidth: 1},
        textConfig: {position: 'insideLeft'},
        textContent: {type: 'text', style: {text: label, fill: '#fff', fontSize: 11, width: width - 10, overflow: 'truncate'}},
      };
    };
    return {
      height: keys.length * ROW_HEIGHT + (short > 0 ? 30 : 0),
      remark: short > 0 ? `${Format.count(short, 'short version')} drawn taller, and wider than ${short > 1 ? 'they were' : 'it was'}; zoom in with the slider` : '',
      dataZoom: short > 0 ? [{type: 'slider', xAxisIndex: 0, filterMode: 'weakFilter', top: 4, height: 18, showDetail: false, showDataShadow: false, brushSelect: false}] : [],
      colours: Object.entries(STATES).filter(([name]) => versions.some(({state}) => state === name)).map(([name, colour]) => ({name, colour})),
      xAxis: {...measureAxis('time', look), min: start, max: end, minInterval: end - start > 2 * DAY && short === 0 ? DAY : 0},
      yAxis: categoryAxis(keys, look),
      tooltip: {formatter({dataIndex}) {
        const {row, key, label, open, state} = versions[dataIndex];
        return tooltip(key, [label, `from ${first(row, 'from')}`, !open && `to ${first(row, 'to')}`, state]);
      }},
      series: [{type: 'custom', renderItem, encode: {x: [1, 2], y: 0},
        data: versions.map(({lane, from, to, open}) => [lane, from, open ? end : to])}],
    };
  }

  /** `look` has the width and the colours. The result also has the height that the plot wants, and the legend's entries. */
  return (chart, look) => {
    const {height, legend = [], colours = [], margin = 0, remark = '', tooltip: tip, ...rest} =
        {bar, line, funnel, timeline}[chart.type]({...chart, rows: placedRows(chart)}, look);
    const palette = coloursFor(legend.length);
    return {
      height: Math.max(90, height) + 52,
      remark,
      legend: legend.length < 2 ? colours : (chart.roles.y.length > 1 ? withoutSharedEnding(legend) : legend)
          .map((name, index) => ({name, colour: palette[index]})),
      options: {
        // A tall plot scrolls, and its scale should show at first.
        ...rest, xAxis: {...rest.xAxis, position: height > 500 ? 'top' : 'bottom'}, color: palette, animation: false, useUTC: true, tooltip: {...tip, confine: true},
        grid: {left: 8, right: Math.max(36, margin), top: remark ? 40 : 10, bottom: 4, containLabel: true},
      },
    };
  };
})();
