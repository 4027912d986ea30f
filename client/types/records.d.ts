import type { Delivery, FollowUp, Urgency, UsedMemory, Layer, Urgent } from './functions'
import type { CareRecords, OnHand, Series, SlotValue } from './care'
import type { FamilyRecords, PetRole } from './family'
import type { Receipt, Written } from './receipts'
import type { Occurrence, ReminderRecords } from './reminders'

export type Paging = { limit?: number; cursor?: string }
export type Period = { from?: string; to?: string }
/** Erasing, or changing a sensitive memory, fails with `confirmation_required` unless `confirm` is true. */
export type Confirmation = { confirm?: boolean }

/**
 * Adding fails with `confirmation_required` for an unlikely weight, which `confirm` stands by, and for a second
 * prescription of one day at other times, which `confirm` puts in place of the first and `both` joins to it.
 */
export type Answers = Confirmation & { both?: boolean }

export interface Page<T> {
  items: T[]
  /** Absent on the last page. */
  nextCursor?: string
}

/** What a pet and its owner both have. */
export interface MemoryRecords<Snapshot> {
  snapshot(): Promise<Snapshot>
  memories(query?: Paging & Period & { category?: Category; status?: Status | Status[] | 'all'; q?: string }): Promise<Page<Memory>>
  memory(id: string): Promise<Memory>
  /** Words that tell of several things become a memory each, and this returns the first. */
  addMemory(memory: NewMemory | NewValue, answers?: Answers): Promise<Written<Memory>>
  /** Adds up to 40, all or none. */
  addMemories(memories: (NewMemory | NewValue)[], answers?: Answers): Promise<Written<Page<Memory>>>
  /** Changes only the parts of `value` that it names. `slot: ''` makes the memory a plain note. */
  editMemory(memory: MemoryRef, change: Partial<Omit<NewMemory, 'slot'>> & { slot?: Slot | ''; note?: string }, options?: Confirmation): Promise<Written<Memory>>
  /** Deletes a memory, or rejects a pending one. */
  deleteMemory(memory: MemoryRef, options?: Confirmation): Promise<Written<Memory>>
  /** Renews a memory, or accepts a pending one. */
  confirmMemory(memory: MemoryRef): Promise<Written<Memory>>
  /** Reverts the change that made this version. */
  undoMemory(memory: Required<MemoryRef>, options?: Confirmation): Promise<Written<Memory>>
  events(query?: Paging & { correction?: boolean; memoryId?: string }): Promise<Page<MemoryEvent>>
  conversations(query?: Paging): Promise<Page<Conversation>>
  conversation(id: string, query?: Paging): Promise<Conversation & Page<Turn>>
}

export interface Me extends MemoryRecords<OwnerSnapshot> {
  /** `supportId` leads the operator to this owner's log lines. */
  get(): Promise<Profile & { supportId: string; media: Media }>
  update(change: Partial<Profile>): Promise<Profile & { supportId: string; media: Media }>
  /** Erases the account. The next call starts an empty one. */
  erase(options?: Confirmation): Promise<{ status: 'erasing' }>
  export(query?: Paging): Promise<Page<{ kind: string; petId?: string; key: string; expiresAt?: string; data: unknown }>>
  notifications(query?: Paging): Promise<Page<Notification>>
  /** Marks the inbox as read, up to the entry with this id. */
  markRead(through: string): Promise<{ through: string }>
  /** Every pet's occurrences on a day, by default its own today, which also has `onHand`. */
  today(query?: Paging & { date?: string }): Promise<Page<Occurrence> & { date: string; onHand: OnHand[] }>
  /** Takes back all that a receipt did, given its `undo`. Fails with `conflict` if any of that has changed since. */
  undo(token: string): Promise<{ receipt: Receipt }>
  /** Rates a reply, in place of any earlier rating of it. */
  rate(rating: Rating): Promise<Rating>
  ratings(query?: Paging & { conversationId?: string }): Promise<Page<Rating>>
  /** Joins the family that a code is for, and returns its pet. `nickname` sets the caller's, which the family sees. */
  acceptInvite(code: string, options?: { nickname?: string }): Promise<Pet>
  signal(kind: 'skipped_long_reply' | 'expanded_details' | 'copied_steps' | 'played_audio' | 'used_quick_reply'): Promise<unknown>
}

export interface Pets {
  list(query?: Paging): Promise<Page<Pet>>
  add(pet: PetChange & { name: string }): Promise<Pet>
}

export interface PetRecords extends MemoryRecords<PetSnapshot>, CareRecords, FamilyRecords, ReminderRecords {
  get(): Promise<Pet>
  update(change: PetChange): Promise<Pet>
  erase(options?: Confirmation): Promise<{ status: 'erasing' }>
  /** Shows what a message would put in front of the model. */
  recall(q: string): Promise<{ context: string; tokens: number; memories: { id: string; layer: Layer; content: string; why: string }[] }>
  report(): Promise<Report>
  /**
   * Makes the check-in of a day, given as YYYY-MM-DD, or corrects the fields named. Any one field is enough.
   * An unlikely weight is `confirmation_required`: ask the owner, then repeat with `confirm`.
   */
  checkIn(date: string, checkin: NewCheckin, options?: { confirm?: boolean }): Promise<CheckinResult>
  checkins(query?: Paging & Period): Promise<Page<Checkin>>
  addMood(mood: { emotion: string; confidence: number; time?: string }): Promise<Mood>
  moods(query?: Paging): Promise<Page<Mood>>
}

/** What the server can do besides text. Show a camera or a microphone only if it can. */
export interface Media {
  photos: boolean
  speech: boolean
}

export interface Profile {
  nickname: string
  role: 'adult' | 'elder' | 'child'
  birthday?: string
  phone?: string
  timezone: string
  /** Whether the zone was ever given, or is only the default. Read only. */
  timezoneSet?: boolean
  language: 'zh' | 'en'
  /** The one last chosen, or typed into a check-in. Kilograms if absent. */
  weightUnit?: 'kg' | 'jin' | 'lb' | 'g'
  consent: boolean
  guardianConsent: boolean
  /** See `askToShareCorrections`. It goes off without consent, and for a child. */
  shareCorrections: boolean
}

export interface Rating {
  /** With `turn`, as in the advisor's answer. */
  conversationId: string
  turn: number
  rating: 'up' | 'down'
  /** Up to 500 characters. */
  comment?: string
  /** Lets the operator read this turn's message and reply, and the memories that it used. Ask the owner first. */
  share?: boolean
}

export interface Pet {
  id: string
  name: string
  /** Ten at most. In chat they find the pet as its name does. */
  nicknames: string[]
  /** Any other word, such as `hamster`, is kept as it is and has the safety rules of `other`. */
  type: 'cat' | 'dog' | 'rabbit' | 'bird' | 'other' | (string & {})
  breed: string
  sex: string
  birthday?: string
  deceased: boolean
  reminderDays: Record<string, number>
  /** The caller's own. A carer or viewer may change this, and nothing else. */
  muted: AlertKind[]
  createdAt: string
  role: PetRole
  /** How many people it is shared with. */
  members?: number
  /** Its owner's, in which its days are counted, if that is not the caller. */
  timezone?: string
}

export type PetChange = Partial<Omit<Pet, 'id' | 'createdAt' | 'role' | 'members' | 'timezone'>>

export type Category = 'health' | 'behavior' | 'diet' | 'events' | 'personality' | 'identity' | 'state' | 'interaction'
export type Slot = 'allergy' | 'chronic_disease' | 'medication' | 'spayed' | 'diet_brand' | 'weight' | 'vaccine_date' | 'deworm_date' | 'measurement' | 'plan' | 'deceased'
export type Source = 'vet_confirmed' | 'user_stated' | 'inferred' | 'external'
export type Origin = 'healthchat' | 'trainingchat' | 'user_input' | 'checkin' | 'audio' | 'behavior' | 'import'
export type Status = 'active' | 'pending' | 'outdated' | 'archived' | 'deleted'

/** A memory to change. With `version`, the change is a `conflict` if another came first. */
export interface MemoryRef {
  id: string
  version?: number
}

export interface NewMemory {
  category: Category
  content: string
  date?: string
  slot?: Slot
  /** Read from the content if not given. `{}` without a slot keeps it a plain note. */
  value?: SlotValue
  importance?: number
  source?: Source
  confidence?: number
}

/** A memory that Petlore puts into words, followed by `note`. */
export type NewValue = Partial<NewMemory> & { slot: Slot; value: SlotValue; note?: string }

export interface Memory {
  id: string
  /** Whose it is, where a conversation reports what it learned. */
  petId?: string
  petName?: string
  subject: 'pet' | 'owner'
  category: Category
  content: string
  date: string
  slot?: Slot
  value?: SlotValue
  /** What its words say beyond its value, for a form to show and send back. */
  note?: string
  /** It is a course of medicine whose last day has passed. */
  ended?: boolean
  confidence: number
  importance: number
  source: Source
  origin: Origin
  quote?: string
  /** Present if a carer said or did it. */
  memberId?: string
  /** Their nickname or the owner's, while the pet is shared and they have not left. */
  by?: string
  status: Status
  outdatedReason?: string
  replaces?: string
  mentionCount: number
  score: number
  scene?: string
  validUntil?: string
  sensitive: boolean
  motivationUncertain: boolean
  createdAt: string
  renewedAt: string
  version: number
}

export interface MemoryEvent {
  seq: number
  at: string
  /** When the words behind it were said, if that was earlier. */
  saidAt?: string
  origin: Origin | 'upkeep'
  /** Present if a carer said or did it. */
  memberId?: string
  /** Their nickname or the owner's, while the pet is shared and they have not left. */
  by?: string
  memoryId: string
  action: string
  correction: boolean
  before?: Omit<Memory, 'score' | 'sensitive'>
  after: Omit<Memory, 'score' | 'sensitive'>
}

export interface PetSnapshot {
  health: string
  behavior: string
  diet: string
  events: string
  personality: string[]
  slots: { [S in Slot]?: { id: string; content: string; value?: SlotValue }[] }
  persona: string
  /** From 0 to 100. */
  completeness: number
  missing: Slot[]
  updatedAt?: string
}

export interface OwnerSnapshot {
  identity: string
  state: string
  interaction: string
  persona: string
  updatedAt?: string
}

export interface Conversation {
  id: string
  petId?: string
  advisor: 'vet' | 'trainer'
  /** The `conversationKey` that started it. */
  key?: string
  title?: string
  turns: number
  summary?: string
  createdAt: string
  updatedAt: string
}

export interface Turn {
  n: number
  at: string
  message: string
  reply: string
  followUp?: FollowUp
  urgent?: boolean
  /** A line of the reply stands for a warning that the model doubted. */
  caution?: boolean
  /** Of the urgent warning, or of the caution. */
  reason?: string
  urgency?: Urgency
  memories: UsedMemory[]
  /** A `waiting` one is replaced once the message has been read. */
  receipts: Receipt[]
  degraded?: boolean
  /** Ask with it and the same message to replace a degraded reply. */
  requestId?: string
}

interface CheckinFields {
  /** From 0 to 100. */
  score?: number
  /** The day has no score. Sent, it removes one. */
  unscored?: boolean
  appetite?: 'normal' | 'low' | 'none'
  weightKg?: number
  note?: string
  /** Such as the breathing rate. Sent without an amount, one is removed. */
  measurements?: { name: string; amount?: number; unit?: string; time?: string; bound?: '<' | '>' }[]
}

export interface NewCheckin extends CheckinFields {
  /** In place of `weightKg`, as the owner typed it: '4,3', '8斤半', '9 lb 8 oz'. */
  weight?: string
  /** Of a `weight` that names none. */
  weightUnit?: 'kg' | 'g' | 'jin' | 'lb'
}

export interface Checkin extends CheckinFields {
  date: string
  /** Who wrote which part of `note`; absent if the caller wrote it all. Send only your own part back. */
  notes?: { text: string; by?: string; yours?: boolean }[]
}

export interface CheckinResult extends Checkin {
  receipt: Receipt
  urgent: Urgent | null
  alerts: Alert[]
  /** False only beside `urgent`: an emergency in the note is answered even if the check-in is refused. */
  saved: boolean
  /** Why it was not saved. */
  reason?: string
}

export interface Mood {
  id: string
  emotion: string
  confidence: number
  time: string
}

export type AlertKind = 'low_mood' | 'declining' | 'weight_loss' | 'not_eating' | 'vaccine_due' | 'deworm_due' | 'birthday' | 'reminder' | 'follow_up'

export interface Alert {
  kind: AlertKind
  message: string
}

export interface Notification {
  id: string
  petId?: string
  kind: AlertKind | 'dangerous_reading' | 'doubled_dose' | 'custom'
  message: string
  status: Delivery
  reason?: string
  createdAt: string
  unread?: boolean
  /** What the alert rested on has been corrected. */
  withdrawn?: boolean
  /** Which vaccine or deworming is due, and for `other` its name. */
  care?: 'core' | 'rabies' | 'other' | 'internal' | 'external'
  careName?: string
}

/** A summary to hand to a vet. */
export interface Report {
  pet: Pet
  date: string
  allergies: ReportItem[]
  conditions: ReportItem[]
  medicines: ReportItem[]
  endedMedicines: ReportItem[]
  /** Of the last 30 days. */
  doses: { name: string; given: number; skipped: number; unmarked: number; lastMissed?: string }[]
  vaccines: ReportItem[]
  earlierVaccines: ReportItem[]
  deworming: ReportItem[]
  spayed: ReportItem[]
  diet: ReportItem[]
  events: ReportItem[]
  /** The most recently measured first. One with an abnormal result is never cut. */
  series: { name: string; unit: string; points: ReportPoint[]; lowest?: ReportPoint; highest?: ReportPoint; abnormal?: boolean }[]
  weightLoss?: { percent: number; from: { date: string; kg: number }; to: { date: string; kg: number } }
  moreSeries?: number
  weights: { date: string; kg: number }[]
  checkins: { count: number; average: number | null; poorAppetite: number }
  /** All of it as plain text. */
  text: string
}

export type ReportPoint = Series['points'][number] & { flag?: 'low' | 'high' }

export interface ReportItem {
  id: string
  content: string
  date?: string
  source: Source
  until?: string
  due?: string
  pending?: boolean
  /** A drug's name, dose and schedule, to show in place of `content`. */
  medicine?: string
  note?: string
  /** The dose before `date`. */
  was?: string
  ended?: string
  /** It is not given before `date`. */
  upcoming?: boolean
  /** The doses that start later. */
  next?: { date: string; prescription: string; until?: string }[]
}
