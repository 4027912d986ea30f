// The owner's own data: what cloud-dev offers as database collections.

/** @import { Me, MemoryRecords, MemoryRef, PetRecords, Pets } from '../types' */
/** @import { Call, Connection } from './connection' */

const { segment } = require('./connection')
const { newRequestId } = require('./functions')

/**
 * @typedef {object} Input
 * @property {Record<string, unknown>} [params] fill the {names} in the route
 * @property {Record<string, unknown>} [query]
 * @property {object} [data]
 */

/** @typedef {(route: string, input?: Input) => Promise<any>} Route */

/**
 * Returns the verbs for the routes under a prefix. Only reading, setting fields, joining and logging a
 * dose under its id are repeatable: anything else would add a second record, or fail on its own first success.
 * @param {() => Connection} connect
 * @param {string} prefix
 * @param {Input['params']} [fixed]
 */
function verbs(connect, prefix, fixed) {
  /** @type {(method: Call['method'], repeatable: boolean) => Route} */
  const verb = (method, repeatable) => async (route, { params, query, data } = {}) => {
    const values = { ...fixed, ...params }
    const path = (prefix + route).replace(/{(\w+)}/g, (_, name) => segment(name, values[name]))
    return connect().call({ method, path: path + queryString(query), data, repeatable })
  }
  return { get: verb('GET', true), set: verb('PUT', true), put: verb('PUT', false), post: verb('POST', false), repost: verb('POST', true), remove: verb('DELETE', false) }
}

/** @param {Input['query']} query */
function queryString(query = {}) {
  const pairs = Object.entries(query)
    .filter(([, value]) => value !== undefined && value !== null)
    .map(([name, value]) => `${encodeURIComponent(name)}=${encodeURIComponent(String(value))}`)
  return pairs.length > 0 ? `?${pairs.join('&')}` : ''
}

/**
 * Aims a change at the version of a memory that the owner saw.
 * @param {MemoryRef} memory
 * @param {{ confirm?: boolean }} [options]
 * @returns {Input}
 */
function aim({ id, version }, { confirm } = {}) {
  return { params: { id }, query: { version, confirm } }
}

/**
 * @param {ReturnType<typeof verbs>} verbs
 * @returns {MemoryRecords<any>}
 */
function memoryRecords({ get, put, post, remove }) {
  return {
    snapshot: () => get('/snapshot'),
    memories: (query) => get('/memories', { query }),
    memory: (id) => get('/memories/{id}', { params: { id } }),
    addMemory: (data, { confirm, both } = {}) => post('/memories', { query: { confirm, both }, data }),
    addMemories: (memories, { confirm, both } = {}) => post('/memories/batch', { query: { confirm, both }, data: { memories } }),
    editMemory: (memory, data, options) => put('/memories/{id}', { ...aim(memory, options), data }),
    deleteMemory: (memory, options) => remove('/memories/{id}', aim(memory, options)),
    confirmMemory: (memory) => post('/memories/{id}/confirm', aim(memory)),
    undoMemory: (memory, options) => post('/memories/{id}/undo', aim(memory, options)),
    events: (query) => get('/events', { query }),
    conversations: (query) => get('/conversations', { query }),
    conversation: (id, query) => get('/conversations/{id}', { params: { id }, query }),
  }
}

/**
 * @param {() => Connection} connect
 * @returns {Me}
 */
function meRecords(connect) {
  const routes = verbs(connect, '/me')
  const { get, set, post, repost, remove } = routes
  return {
    ...memoryRecords(routes),
    get: () => get(''),
    update: (data) => set('', { data }),
    erase: (query) => remove('', { query }),
    export: (query) => get('/export', { query }),
    notifications: (query) => get('/notifications', { query }),
    markRead: (through) => set('/notifications/read', { data: { through } }),
    rate: (data) => post('/feedback', { data }),
    ratings: (query) => get('/feedback', { query }),
    today: (query) => get('/today', { query }),
    undo: (token) => post('/undo', { data: { token } }),
    acceptInvite: (code, { nickname } = {}) => repost('/invites/accept', { data: { code, nickname } }),
    signal: (kind) => post('/signals', { data: { kind } }),
  }
}

/**
 * @param {() => Connection} connect
 * @returns {Pets}
 */
function petsRecords(connect) {
  const { get, post } = verbs(connect, '/pets')
  return { list: (query) => get('', { query }), add: (data) => post('', { data }) }
}

/**
 * @param {() => Connection} connect
 * @param {string} petId
 * @returns {PetRecords}
 */
function petRecords(connect, petId) {
  const routes = verbs(connect, '/pets/{petId}', { petId })
  const { get, set, post, repost, remove } = routes
  return {
    ...memoryRecords(routes),
    get: () => get(''),
    update: (data) => set('', { data }),
    erase: (query) => remove('', { query }),
    recall: (q) => get('/recall', { query: { q } }),
    report: () => get('/report'),
    checkIn: (date, data, { confirm } = {}) => set('/checkins/{date}', { params: { date }, query: { confirm }, data }),
    medicines: () => get('/medicines'),
    stopMedicine: (dose, options = {}) => post('/medicines/{id}/stop', { ...aim(dose, options), data: { date: options.date } }),
    logDose: (id, { confirm, requestId = newRequestId(), ...dose } = {}) =>
      repost('/medicines/{id}/doses', { params: { id }, query: { confirm }, data: { ...dose, requestId } }),
    doses: (query) => get('/doses', { query }),
    measurements: (query) => get('/measurements', { query }),
    checkins: (query) => get('/checkins', { query }),
    addMood: (data) => post('/moods', { data }),
    moods: (query) => get('/moods', { query }),
    reminders: (query) => get('/reminders', { query }),
    addReminder: (data) => post('/reminders', { data }),
    editReminder: (id, data) => set('/reminders/{id}', { params: { id }, data }),
    deleteReminder: (id) => remove('/reminders/{id}', { params: { id } }),
    mark: ({ reminderId, memoryId, due }, status, { confirm, ...details } = {}) =>
      post(memoryId ? '/medicines/{memoryId}/doses' : '/reminders/{reminderId}/log', { params: { reminderId, memoryId }, query: { confirm }, data: { ...details, due, status } })
        .then((marked) => ({ ...marked, due: marked.due || due })), // which the dose log leaves out for an extra one
    putOff: ({ reminderId, due }, to) => post('/reminders/{reminderId}/later', { params: { reminderId }, data: { due, to } }),
    marks: (id, query) => get('/reminders/{id}/log', { params: { id }, query }),
    due: (query) => get('/due', { query }),
    invite: (role) => post('/invites', { data: { role } }),
    withdrawInvites: () => remove('/invites'),
    members: (query) => get('/members', { query }),
    removeMember: (id) => remove('/members/{id}', { params: { id } }),
    leave: () => remove('/members/me'),
  }
}

module.exports = { meRecords, petRecords, petsRecords }
