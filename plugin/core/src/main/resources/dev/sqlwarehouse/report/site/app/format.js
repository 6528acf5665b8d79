'use strict';

/** Numbers and times, for people to read. */
const Format = {
  number: value => value.toLocaleString('en', Math.abs(value) < 1 ? {maximumSignificantDigits: 4} : {maximumFractionDigits: 4}),

  /** Neither 0% nor 100% unless it is exactly that. */
  percent(share) {
    const rounded = Math.round(100 * share);
    if (rounded === 100 && share !== 1) return share < 1 ? '>99%' : '>100%';
    return `${rounded < 10 ? (100 * share).toLocaleString('en', {maximumSignificantDigits: 2}) : rounded}%`;
  },

  count: (value, noun) => `${Format.number(value)} ${noun}${value === 1 ? '' : 's'}`,

  instant: value => `${new Date(value).toISOString().slice(0, 19).replace('T', ' ')} UTC`,

  duration(millis) {
    if (millis < 1000) return `${Math.round(millis)} ms`;
    if (millis < 60000) return `${(millis / 1000).toFixed(1)} s`;
    return `${Math.floor(millis / 60000)} min ${Math.floor(millis / 1000) % 60} s`;
  },
};
