import type { OpenQuestion } from './care'
import type { Written } from './receipts'
import type { Confirmation, Page, Paging, Period } from './records'

/** A pet's reminders. */
export interface ReminderRecords {
  reminders(query?: Paging): Promise<Page<Reminder>>
  /** A medicine has one at most: asking for a second returns the first. */
  addReminder(reminder: NewReminder): Promise<Written<Reminder>>
  editReminder(id: string, change: NewReminder): Promise<Written<Reminder>>
  deleteReminder(id: string): Promise<Written<Reminder>>
  /**
   * Marks an occurrence, or with `open` takes its mark back. Fails with `conflict` if it is marked already, and with
   * `confirmation_required` if it is a dose too soon after the last.
   */
  mark(occurrence: Pick<Occurrence, 'due'> & Partial<Pick<Occurrence, 'reminderId' | 'memoryId'>>, status: Mark, details?: MarkDetails): Promise<Written<Occurrence>>
  /** Moves one occurrence to a time, given in RFC 3339, and leaves the others. */
  putOff(occurrence: Pick<Occurrence, 'reminderId' | 'due'>, to: string): Promise<Written<Occurrence>>
  /** A reminder's marked occurrences, oldest first. */
  marks(id: string, query?: Paging & Period): Promise<Page<Occurrence>>
  /** When each vaccine and deworming is next due. */
  due(query?: Paging): Promise<Page<CareDue>>
}

/** A new reminder needs `text` or `memoryId`. With no interval it occurs on one day. */
export interface NewReminder {
  text?: string
  /** The first day; by default today. */
  date?: string
  /** Up to 12, such as `08:00`, by the owner's clock. */
  times?: string[]
  everyDays?: number
  weekdays?: Weekday[]
  everyMonths?: number
  /** The last day. */
  until?: string
  /** A medicine to follow. */
  memoryId?: string
}

export interface Reminder extends NewReminder {
  id: string
  petId: string
  text: string
  /** What to show: `text`, with the current dose if it follows a medicine. */
  label: string
  date: string
  times: string[]
  state: 'active' | 'over'
  /** Null when it is over. */
  next: string | null
  /** `until`, or the end of its medicine's course if that is sooner. */
  lastDay?: string
  /** All that it asks for from today on. A taper has several for each time of day. */
  ahead: Stretch[]
}

/** One time of day at which a reminder asks for the same thing, from `date` to `until`. */
export type Stretch = Pick<Reminder, 'label' | 'date' | 'times' | 'everyDays' | 'weekdays' | 'everyMonths' | 'until'>

export type Weekday = 'mon' | 'tue' | 'wed' | 'thu' | 'fri' | 'sat' | 'sun'

export interface MarkDetails extends Confirmation {
  /** Of the row that the owner saw. With it, a row that has changed since is a `conflict`, and a marked one takes a `note`. */
  version?: number
  /** When it was given, in RFC 3339. By default when it was due. */
  at?: string
  /** If it was not the prescribed one. */
  dose?: string
  note?: string
}

export type Mark = 'open' | 'done' | 'skipped'

export interface Occurrence extends OpenQuestion {
  petId: string
  /** Empty for a dose of a medicine that has no reminder. */
  reminderId: string
  text: string
  /** With `name` and `dose`, of the medicine that it is a dose of. */
  memoryId?: string
  name?: string
  dose?: string
  /** The day that it belongs to, where the pet lives. */
  date: string
  /** RFC 3339, with the offset of the owner's zone. */
  due: string
  status: Mark
  /** It has fallen due, and is still open. */
  overdue?: boolean
  by?: string
  markedAt?: string
  /** When it was given. */
  at?: string
  note?: string
  /** What else the prescription of an open dose says, such as "with food". */
  directions?: string
  /** It was given as needed, or besides those that were due. */
  extra?: boolean
  takenBack?: { status: Mark; markedBy: string; markedAt: string; by: string; at: string }[]
  /** Who gave the dose that this one would be too close to, and when. */
  tooSoon?: string
  version: number
}

export interface CareDue {
  memoryId: string
  kind: 'core' | 'rabies' | 'other' | 'internal' | 'external'
  name: string
  /** Absent if the memory has no date. */
  due?: string
}
