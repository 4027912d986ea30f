import type { SlotForm } from './care'
import type { Functions, Answer, Question, Urgent } from './functions'
import type { Me, Page, PetRecords, Pets, Profile } from './records'
import type { Receipt } from './receipts'
import type { Reminder } from './reminders'

export * from './care'
export * from './family'
export * from './functions'
export * from './receipts'
export * from './records'
export * from './reminders'

export interface Options {
  /** Where Petlore is served, with the stage path if there is one. */
  baseUrl: string
  /** Logs in under this name instead of through wx.login. Only `petlore serve --dev` accepts it. */
  devUser?: string
}

/** Sets the server. Call it once, before anything else; it sends nothing. */
export function init(options: Options): void

/** Calls a function as wx.cloud.callFunction does: it returns a promise unless it is given a callback. */
export function callFunction<N extends keyof Functions>(
  options: Invocation<N> & { [K in keyof Callbacks<never>]?: undefined },
): Promise<CallResult<Functions[N]['result']>>
export function callFunction<N extends keyof Functions>(options: Invocation<N> & Callbacks<Functions[N]['result']>): void

/** Asks an advisor and reports the reply as it is written. */
export function streamFunction(options: StreamOptions): StreamTask

/** The owner's profile and memory. */
export const me: Me
/** Describes each slot, for a form that asks for its value. */
export function slots(): Promise<Page<SlotForm>>
/** The owner's pets. */
export const pets: Pets
/** One pet's profile, memory and check-ins. */
export function pet(id: string): PetRecords

/**
 * Reports whether text may be stored, asking the owner first if it may not. Calls made meanwhile
 * share the question. `ask` replaces the built-in dialog; for the role `child` it must ask a guardian.
 */
export function ensureConsent(options?: { ask?: (profile: Profile) => boolean | Promise<boolean> }): Promise<boolean>

/**
 * Tells the owner what sharing their corrections gives the operator, saves their yes or no, and
 * reports whether they now share. A child, or an owner who has not consented, is not asked.
 */
export function askToShareCorrections(): Promise<boolean>

/**
 * Asks the owner to allow one more WeChat message, and reports whether they did. WeChat allows this
 * only straight from `bindtap`, not from a form's `bindsubmit`, so await nothing before it.
 * It never rejects: if WeChat would not ask, `onFail` gets `push_off` or `push_failed`.
 */
export function requestPush(templateId: string, options?: { onFail?: (failure: Failure) => void }): Promise<boolean>

/**
 * Puts all that a reminder has `ahead` in the phone's own calendar, with alarms. Each event's title is by default its
 * label, which has its dose. The calendar repeats only by the day, week, month (up to the 28th) or year: of a stretch
 * with another interval it gets the `next` day alone.
 */
export function addToCalendar(reminder: Reminder, title?: string | ((label: string) => string)): Promise<'all' | 'next'>

/** Returns a photo as a `data:` URL for `images` or `transcribe`: a small JPEG, without the place where it was taken. */
export function readPhoto(filePath: string): Promise<string>

/** Returns a file from WeChat's recorder as a `data:` URL for `transcribe`. Record in `mp3`, which every speech service takes. */
export function readSpeech(filePath: string): Promise<string>

/** Returns the `src` of a web-view that shows the owner's page. It holds their token: never share or log it. */
export function pageUrl(): Promise<string>

export interface Invocation<N extends keyof Functions> {
  name: N
  data?: Functions[N]['data']
  /** Cloud-dev's choice of environment, which is ignored. */
  config?: object
}

export interface CallResult<T> {
  result: T
  errMsg: string
  /** The `requestId` that was sent. */
  requestID: string
}

export interface Callbacks<T> {
  success?: (result: CallResult<T>) => void
  fail?: (failure: Failure) => void
  complete?: (outcome: CallResult<T> | Failure) => void
}

export interface StreamOptions {
  name: 'askVet' | 'askTrainer'
  data: Question
  /** Called if the rules or the model take the message for an emergency, before the text. */
  onUrgent?: (urgent: Urgent) => void
  /** Called with each new piece of text. The pieces add up to `reply`. */
  onDelta?: (text: string) => void
  /** Called with each thing that the message did to the record. They add up to `receipts`. */
  onReceipt?: (receipt: Receipt) => void
}

export interface StreamTask {
  /** Fails with `stream_broken` if the text so far is not the whole reply. */
  done: Promise<CallResult<Answer>>
  /** Closes the request and stops the callbacks. `done` then fails with `aborted`. */
  abort(): void
}

/** What every call fails with. */
export interface Failure extends Error {
  /** The HTTP status, or -1 if there is none. */
  errCode: number
  errMsg: string
  code: ErrorCode
  /** The cause, in English, for a developer. */
  detail: string
  /** The path in the request of what was refused, such as `value.until`. */
  field?: string
  /** What is wrong with it, such as `before_start`, for you to word. */
  reason?: string
  /** A sentence to show, in the owner's language, if there is more to say. With `confirmation_required` it is the question. */
  text?: string
  /** Seconds until it is worth asking again. */
  retryAfter?: number
  /** The refused message tells of an emergency. Show this all the same. */
  urgent?: Urgent
}

export type ErrorCode =
  // From the server.
  | 'invalid'
  | 'unauthenticated'
  | 'consent_required'
  | 'forbidden'
  | 'disabled'
  | 'not_found'
  | 'confirmation_required'
  | 'conflict'
  | 'too_large'
  | 'quota_exceeded'
  | 'unavailable'
  // From the client.
  | 'network'
  | 'bad_response'
  | 'stream_broken'
  | 'aborted'
  | 'push_off'
  | 'push_failed'
  | 'calendar_refused'
