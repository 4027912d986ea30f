// The parts of the API's answers that the page reads. /openapi.json has them whole.

/** @typedef {keyof typeof import("./strings/zh.js").default.advisors} Advisor */
/** @typedef {"pet" | "owner"} Subject */

/**
 * @typedef {object} Profile
 * @property {string} nickname
 * @property {"adult" | "elder" | "child"} role
 * @property {string} timezone
 * @property {boolean} [timezoneSet]
 * @property {"zh" | "en"} language
 * @property {"kg" | "jin" | "lb" | "g"} [weightUnit]
 * @property {boolean} consent
 * @property {boolean} guardianConsent
 * @property {boolean} shareCorrections
 * @property {string} supportId
 * @property {{photos: boolean, speech: boolean}} media what the server can do besides text
 */

/**
 * @typedef {object} Pet
 * @property {string} id
 * @property {string} name
 * @property {string[]} nicknames
 * @property {string} type cat, dog, rabbit, bird, other, or the owner's own word
 * @property {string} breed
 * @property {string} sex
 * @property {string} [birthday]
 * @property {boolean} deceased
 * @property {string[]} muted
 * @property {PetRole} role
 * @property {number} [members] how many people it is shared with
 * @property {string} [timezone] its owner's, if that is someone else
 */

/** @typedef {"owner" | "carer" | "viewer"} PetRole */
/** @typedef {{id: string, nickname: string, role: PetRole, you?: boolean}} Member */

/**
 * @typedef {object} Memory
 * @property {string} id
 * @property {Subject} subject
 * @property {string} [petId]
 * @property {string} [petName]
 * @property {string} [memberId] of the carer whose words they are
 * @property {string} [by]
 * @property {string} category
 * @property {string} content
 * @property {string} date
 * @property {string} [slot]
 * @property {Value} [value]
 * @property {string} [note] what its words say beyond its value
 * @property {boolean} [ended] a course whose last day has passed
 * @property {string} source
 * @property {string} origin
 * @property {string} [quote]
 * @property {"active" | "pending" | "outdated" | "archived" | "deleted"} status
 * @property {string} [outdatedReason]
 * @property {string} [replaces]
 * @property {string} [validUntil]
 * @property {boolean} sensitive
 * @property {boolean} motivationUncertain
 * @property {number} version
 */

/**
 * @typedef {Partial<
 *   Record<"name" | "kind" | "date" | "due" | "dose" | "until" | "unit" | "bound" | "time", string> &
 *   Record<"perDay" | "everyDays" | "minHours" | "kg" | "amount" | "low" | "high", number> &
 *   Record<"none" | "stopped" | "asNeeded", boolean> &
 *   Record<"times" | "doses" | "weekdays", string[]>
 * >} Value
 */

/** @typedef {{slot: string, label: string, category: string, parts: string[], kinds: string[], worded: boolean}} SlotForm */
/** @typedef {{prescription: string, memory: Memory}} Prescription */
/** A stop or a change that waits for the owner's word. @typedef {{question?: string, questionId?: string}} Question */

/**
 * @typedef {Prescription & Question & {
 *   name: string, state: "current" | "upcoming" | "over", ended?: string, next: Prescription[], earlier: Prescription[], reminderId?: string, last?: Occurrence,
 * }} Medicine
 */

/** @typedef {Question & {petId: string, memoryId: string, name: string, prescription: string, directions?: string, last?: Occurrence, tooSoon?: string}} OnHand */
/** @typedef {"open" | "done" | "skipped"} Status */

/**
 * @typedef {Question &
 *   Record<"petId" | "reminderId" | "text" | "date" | "due", string> &
 *   Partial<Record<"memoryId" | "name" | "dose" | "directions" | "by" | "markedAt" | "at" | "note" | "tooSoon", string>> &
 *   {status: Status, version: number, overdue?: boolean, extra?: boolean, takenBack?: {status: Status, markedBy: string, markedAt: string, by: string, at: string}[]}
 * } Occurrence
 */

/**
 * @typedef {object} Reminder
 * @property {string} id
 * @property {string} text
 * @property {string} label with the current dose, if it follows a medicine
 * @property {string} date
 * @property {string[]} times
 * @property {number} [everyDays]
 * @property {string[]} [weekdays]
 * @property {number} [everyMonths]
 * @property {string} [until]
 * @property {string} [lastDay]
 * @property {string} [memoryId]
 * @property {"active" | "over"} state
 */

/**
 * @typedef {object} Receipt
 * @property {string} [petId]
 * @property {string} kind
 * @property {"done" | "asks" | "refused" | "waiting"} status
 * @property {string} text
 * @property {string} [undo]
 * @property {string} [memoryId] the pending memory that it asks about
 * @property {{memoryId: string, due: string, version: number}} [dose] the open one that it offers to mark
 * @property {Urgent} [urgent]
 * @property {boolean} [undone]
 * @property {boolean} [answered]
 */

/** What every write answers with. @typedef {{receipt: Receipt, urgent?: Urgent | null}} Outcome */

/** @typedef {{date: string, time?: string, bound?: string, amount: number, low?: number, high?: number, memoryId: string}} Reading */
/** @typedef {{name: string, unit: string, points: Reading[]}} Series */

/**
 * @typedef {object} Snapshot
 * @property {Record<string, Pick<Memory, "id" | "content" | "value">[]>} slots
 * @property {number} completeness
 * @property {("vaccine_date" | "spayed" | "chronic_disease" | "allergy" | "diet_brand")[]} missing
 */

/** @typedef {{action: string, at: string, saidAt?: string, origin: string, memberId?: string, by?: string, before?: Memory, after: Memory}} LogEntry */

/** @typedef {{reason?: string, advice: string}} Urgent */
/** @typedef {"emergency" | "soon" | "routine"} Urgency */
/** @typedef {{layer: string, content: string, petName?: string, status?: string}} Used */
/** @typedef {{slot: string, memoryId?: string}} FollowUp */

/**
 * @typedef {object} Answer
 * @property {string} reply
 * @property {Urgent | null} urgent
 * @property {Urgent | null} caution
 * @property {string | null} conversationId
 * @property {number} [turn]
 * @property {Urgency | null} urgency
 * @property {Used[]} memories
 * @property {FollowUp | null} followUp
 * @property {boolean} remembering
 * @property {Memory[]} remembered
 * @property {Reminder[]} reminders
 * @property {Receipt[]} receipts
 * @property {boolean} degraded
 */

/** @typedef {{id: string, key?: string, advisor: Advisor, title: string, turns: number, pressing?: number, updatedAt: string}} Conversation */

/**
 * @typedef {object} Turn
 * @property {number} n
 * @property {string} at
 * @property {string} [requestId]
 * @property {string} message
 * @property {string} reply
 * @property {boolean} [urgent]
 * @property {boolean} [caution]
 * @property {string} [reason]
 * @property {Urgency} [urgency]
 * @property {Used[]} memories
 * @property {Receipt[]} receipts
 * @property {boolean} [degraded]
 */

/**
 * @typedef {object} Checkin
 * @property {string} date
 * @property {number} [score]
 * @property {string} [appetite]
 * @property {number} [weightKg]
 * @property {string} [note]
 * @property {{text: string, by?: string, yours?: boolean}[]} [notes] unless the reader wrote all of the note
 * @property {{name: string, amount: number, unit?: string, time?: string, bound?: string}[]} [measurements]
 */

/** @typedef {{saved: boolean, receipt: Receipt, urgent: Urgent | null, alerts: {kind: string, message: string}[]}} CheckinOutcome */
/** @typedef {{emotion: string, confidence: number, time: string}} Mood */
/** @typedef {{id: string, petId?: string, kind: string, message: string, createdAt: string, unread?: boolean, withdrawn?: boolean, care?: string, careName?: string}} Notice */

/**
 * @typedef {object} ReportItem
 * @property {string} id
 * @property {string} content
 * @property {"vet_confirmed" | "user_stated" | "inferred" | "external"} source
 * @property {string} [date]
 * @property {string} [until]
 * @property {string} [due]
 * @property {boolean} [pending]
 * @property {string} [medicine]
 * @property {string} [note]
 * @property {string} [was]
 * @property {string} [ended]
 * @property {boolean} [upcoming]
 * @property {{date: string, prescription: string, until?: string}[]} [next]
 */

/** @typedef {{date: string, amount: number, time?: string, bound?: string, low?: number, high?: number, flag?: "low" | "high"}} ReportPoint */

/**
 * @typedef {Record<"allergies" | "conditions" | "medicines" | "endedMedicines" | "vaccines" | "earlierVaccines" | "deworming" | "spayed" | "diet" | "events", ReportItem[]> & {
 *   pet: Pet,
 *   date: string,
 *   doses: {name: string, given: number, skipped: number, unmarked: number, lastMissed?: string}[],
 *   series: {name: string, unit: string, points: ReportPoint[], lowest?: ReportPoint, highest?: ReportPoint}[],
 *   weightLoss?: {percent: number} & Record<"from" | "to", {date: string, kg: number}>,
 *   moreSeries?: number,
 *   text: string,
 *   weights: {date: string, kg: number}[],
 *   checkins: {count: number, average: number | null, poorAppetite: number},
 * }} Report
 */

export {};
