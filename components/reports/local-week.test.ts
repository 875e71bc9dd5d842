import { expect, it } from 'vitest';
import { hourText, inLocalOrder, zoneText } from './local-week';

const utcHours = [...Array(168).keys()];

it.each([
  [0, 0, '00:00', 'UTC'],
  [-480, 8, '00:00', 'UTC−8'],
  [330, 163, '00:30', 'UTC+5:30'],
  [-210, 4, '00:30', 'UTC−3:30'],
])('begins the week at offset %i with UTC hour %i, which is Monday %s in %s', (offset, hour, text, zone) => {
  const hours = inLocalOrder(utcHours, offset);
  expect([hours[0], hours.length, hourText(0, offset), zoneText(offset)]).toEqual([hour, 168, text, zone]);
});
