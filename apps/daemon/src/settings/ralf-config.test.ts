import { expect, test } from 'vitest';
import { ralfLayer } from './ralf-config.ts';

const expected = {
  language: 'ja',
  model: 'sonnet',
  roles: { reviewer: { model: 'opus' } },
  proposals: false,
  sprint: { roles: ['engineer', 'reviewer'], roleBudget: 4 },
};

test.each([
  'language: ja\nroles: engineer,reviewer\nroleBudget: 4\nnoEnhancements: true\nmodels: {default: sonnet, roles: {reviewer: opus}}',
  'language: ja\nrun:\n  roles: [engineer, reviewer]\n  role-budget: 4\n  enhancements: false\n  focus:\nmodels: {default: sonnet, roles: {reviewer: opus}}',
  '---\nLanguage: ja\n\nDefaults:\n  Roles: "Engineer, Reviewer,"\n  ROLE_BUDGET: 4\n  no-enhancements: true\nModels: {Default: sonnet, Roles: {Reviewer: opus}}\ntheme: dark\nconstructor: 1',
])('keys are read however they are spelled and wherever they stand: %#', (text) => {
  expect(ralfLayer(text)).toEqual(expected);
});

test('"all" roles are the default ones', () => {
  expect(ralfLayer('roles: all')).toEqual({});
});

test('a bad value is refused with its line', () => {
  expect(() => ralfLayer('language: ja\nrun:\n  sprints: many')).toThrow('.config/ralf/config.yaml:3');
});
