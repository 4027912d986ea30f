// The fields that ask for a slot's value. The server says which parts a slot has.

/** @import { Memory, SlotForm, SlotValue } from 'petlore-client' */

/**
 * @typedef {object} Field
 * @property {keyof SlotValue | 'from' | 'note'} part the last two are the memory's own, and asked of a medicine
 * @property {string} label
 * @property {'text' | 'number' | 'digit' | 'date' | 'time' | 'switch' | 'list'} type
 * @property {string} [example]
 */

/** @type {Field[]} */
const FIELDS = [
  { part: 'name', label: '名称', type: 'text' },
  { part: 'dose', label: '每次用量', type: 'text' },
  { part: 'doses', label: '各次不同', type: 'list', example: '2单位、1单位' },
  { part: 'perDay', label: '每天几次', type: 'number' },
  { part: 'times', label: '几点', type: 'list', example: '08:00、20:00' },
  { part: 'everyDays', label: '每几天一回', type: 'number' },
  { part: 'weekdays', label: '每周几', type: 'list', example: '一、四' },
  { part: 'asNeeded', label: '需要时才给', type: 'switch' },
  { part: 'minHours', label: '至少隔几小时', type: 'digit' },
  { part: 'from', label: '从哪天起', type: 'date' },
  { part: 'until', label: '用到哪天', type: 'date' },
  { part: 'note', label: '补充', type: 'text', example: '饭后吃' },
  { part: 'bound', label: '符号', type: 'text', example: '化验单上有 < 或 > 才填' },
  { part: 'amount', label: '数值', type: 'digit' },
  { part: 'unit', label: '单位', type: 'text' },
  { part: 'low', label: '参考下限', type: 'digit' },
  { part: 'high', label: '参考上限', type: 'digit' },
  { part: 'date', label: '日期', type: 'date' },
  { part: 'time', label: '几点', type: 'time' },
  { part: 'due', label: '下次日期', type: 'date' },
]

/** @type {Record<string, string>} */
const KINDS = { core: '联苗', rabies: '狂犬', other: '其他（请填名称）', internal: '体内', external: '体外' }

/** @type {Record<string, string>} */
const WEEKDAYS = { 一: 'mon', 二: 'tue', 三: 'wed', 四: 'thu', 五: 'fri', 六: 'sat', 日: 'sun' }

/** @param {SlotForm} form */
const fieldsOf = ({ parts }) => FIELDS.filter(({ part }) => parts.includes(part === 'from' || part === 'note' ? 'dose' : part))

/** @param {SlotForm} form */
const kindsOf = ({ kinds }) => kinds.map((kind) => ({ kind, label: KINDS[kind] || kind }))

/**
 * Returns the value that was typed, or throws if a figure in it is not one.
 * @param {SlotForm} form
 * @param {Record<string, string>} typed
 * @returns {SlotValue}
 */
function valueOf(form, typed) {
  /** @type {Record<string, string | string[] | number | boolean>} */
  const value = typed.kind ? { kind: typed.kind } : {}
  for (const { part, type } of fieldsOf(form)) {
    const text = String(typed[part] || '').trim()
    if (!text || part === 'from' || part === 'note') continue
    if (type === 'list') value[part] = text.split(/\s*[、，]\s*/).map((item) => (part === 'weekdays' && WEEKDAYS[item]) || item)
    else value[part] = type === 'switch' || (type === 'number' || type === 'digit' ? Number(text) : text)
  }
  const lacksFigure = form.parts.includes('amount') && !('amount' in value)
  if (lacksFigure || Object.values(value).some(Number.isNaN)) throw Object.assign(new Error('not a number'), { code: 'invalid' })
  return value
}

/**
 * Returns what the fields hold to show a memory.
 * @param {Memory} memory
 */
function typedOf({ value = {}, note = '' }) {
  /** @type {Record<string, string>} */
  const typed = { note }
  const dayName = (/** @type {string} */ item) => Object.keys(WEEKDAYS).find((name) => WEEKDAYS[name] === item) || item
  for (const [part, held] of Object.entries(value)) typed[part] = Array.isArray(held) ? held.map(dayName).join('、') : String(held)
  return typed
}

module.exports = { fieldsOf, kindsOf, typedOf, valueOf }
