package chat_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"petlore/shared/account"
	"petlore/shared/app"
	"petlore/shared/chat"
	"petlore/shared/ids"
	"petlore/shared/llm"
	"petlore/shared/memory"
	"petlore/shared/quota"
	"petlore/shared/reading"
	"petlore/shared/record"
	"petlore/shared/store"
	"petlore/shared/store/bolt"
	"petlore/shared/store/table"
)

// roundTrip passes on synctest's clock, where nothing else takes any time, so
// that clock counts the store calls made one after another.
const roundTrip = time.Millisecond

type distantDriver struct{ table.Driver }

func (d distantDriver) Get(ctx context.Context, key table.Key) (table.Item, error) {
	time.Sleep(roundTrip)
	return d.Driver.Get(ctx, key)
}

func (d distantDriver) Query(ctx context.Context, q table.Query) (table.Page, error) {
	time.Sleep(roundTrip)
	return d.Driver.Query(ctx, q)
}

func (d distantDriver) Commit(ctx context.Context, writes []table.Write) error {
	time.Sleep(roundTrip)
	return d.Driver.Commit(ctx, writes)
}

func (d distantDriver) Add(ctx context.Context, key table.Key, delta int64, expires time.Time) (int64, error) {
	time.Sleep(roundTrip)
	return d.Driver.Add(ctx, key, delta, expires)
}

type punctualModel struct{ calledAt time.Time }

func (m *punctualModel) Generate(context.Context, llm.Request) (llm.Reply, error) {
	m.calledAt = time.Now()
	return llm.Reply{Text: "好的"}, nil
}

func TestRoundsBeforeTheModel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx := t.Context()
		check := func(err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		db, err := bolt.OpenTemp()
		check(err)
		defer db.Close()
		a := bareAppOn(t, db)
		owner, err := a.Sessions.Owner(ctx, "ada")
		check(err)
		access := store.Access{Account: store.Account{Owner: owner}}
		_, err = a.Records.UpdateProfile(ctx, access, account.ProfileChange{Consent: new(true)})
		check(err)
		adopt := func(name, fact string) string {
			pet, err := a.Records.AddPet(ctx, access, account.PetChange{Name: &name})
			check(err)
			opened, err := a.Store.Open(ctx, owner.ID, pet.ID)
			check(err)
			_, err = record.EnterAll(ctx, a.Store, opened, record.NewMemory{Category: memory.Health, Content: fact})
			check(err)
			return pet.ID
		}
		cat := adopt("薯条", "对鸡肉过敏")

		var (
			advisor *chat.Advisor
			model   punctualModel
		)
		restart := func() {
			st := store.New(distantDriver{db}, store.Options{})
			advisor = &chat.Advisor{Role: chat.Vet, Store: st, Model: &model, Quota: quota.Meter{Store: st, Limit: 100}, Chance: func() float64 { return 1 }}
		}
		ask := func(name string, req chat.Request, wantRounds int, wantMemory string) string {
			t.Helper()
			req.Message, req.RequestID = "能吃鸡肉吗", ids.New()
			start := time.Now()
			result, err := advisor.Ask(ctx, store.Caller{OwnerID: owner.ID, Identity: owner.Identity}, req, nil)
			check(err)
			var recalled string
			for _, m := range result.Memories {
				recalled += m.Content
			}
			if rounds := int(model.calledAt.Sub(start) / roundTrip); rounds != wantRounds || recalled != wantMemory {
				t.Errorf("%s: %d rounds, recalling %q; want %d and %q", name, rounds, recalled, wantRounds, wantMemory)
			}
			return *result.ConversationID
		}

		restart()
		chatID := ask("cold", chat.Request{PetID: cat}, 1, "对鸡肉过敏")
		ask("warm", chat.Request{PetID: cat, ConversationID: chatID}, 1, "对鸡肉过敏")
		ask("the only pet", chat.Request{}, 1, "对鸡肉过敏")
		ask("a client's history", chat.Request{History: []reading.TranscriptMessage{{Role: "user", Content: "你好"}}}, 1, "对鸡肉过敏")
		restart()
		ask("the only pet, cold", chat.Request{}, 2, "对鸡肉过敏")

		dog := adopt("阿黄", "对牛肉过敏")
		ask("the other pet", chat.Request{PetID: dog}, 1, "对牛肉过敏")
		ask("a chat about the first", chat.Request{ConversationID: chatID}, 2, "对鸡肉过敏")
		ask("neither pet", chat.Request{}, 1, "")

		share := func(from, to store.Owner, petID string) {
			opened, err := a.Store.Open(ctx, from.ID, petID)
			check(err)
			invitation, err := a.Records.Invite(ctx, opened, account.NewInvitation{Role: store.Carer})
			check(err)
			_, err = a.Records.Join(ctx, store.Access{Account: store.Account{Owner: to}}, account.Acceptance{Code: invitation.Code})
			check(err)
		}
		friend, err := a.Sessions.Owner(ctx, "bo")
		check(err)
		share(owner, friend, cat)
		restart()
		ask("a pet that they share, cold", chat.Request{PetID: cat}, 1, "对鸡肉过敏")

		theirs, err := a.Records.AddPet(ctx, store.Access{Account: store.Account{Owner: friend}}, account.PetChange{Name: new("年糕")})
		check(err)
		share(friend, owner, theirs.ID)
		ask("their own pet, on first seeing that they are a carer too", chat.Request{PetID: cat}, 2, "对鸡肉过敏")
		ask("their own pet, from then on", chat.Request{PetID: cat}, 1, "对鸡肉过敏")
		ask("a friend's pet", chat.Request{PetID: theirs.ID}, 2, "")
	})
}

func bareAppOn(t *testing.T, d table.Driver) *app.App {
	t.Helper()
	s, err := app.ParseSettings(map[string]string{"TOKEN_SECRET": "a secret for tests only"})
	if err != nil {
		t.Fatal(err)
	}
	a, err := app.New(s, app.Options{Driver: d})
	if err != nil {
		t.Fatal(err)
	}
	return a
}
