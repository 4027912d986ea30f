package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"petlore/shared/account"
	"petlore/shared/chat"
	"petlore/shared/civil"
	"petlore/shared/memory"
	"petlore/shared/notify"
	"petlore/shared/record"
	"petlore/shared/store"
)

// What an ordinary owner has. Each day has two doses, a check-in, a weight and two readings.
const (
	usualPets, usualFacts, usualDays = 2, 110, 30
	daysPerChat                      = 4
)

// scene is an owner who has used everything, as of ten this morning.
type scene struct {
	*world
	journal *journal          // between the world and its data, once it is being measured
	guest   string            // the token of someone who has been invited
	ids     map[string]string // by the placeholder that stands for each in a request
}

// withScenes makes an ordinary owner, and one with ten times the pets, of which the
// first has ten times the facts and days.
func (b *bench) withScenes(ctx context.Context, use func(ordinary, large *scene) error) error {
	return b.withScene(ctx, 1, func(ordinary *scene) error {
		return b.withScene(ctx, 10, func(large *scene) error { return use(ordinary, large) })
	})
}

func (b *bench) withScene(ctx context.Context, scale int, use func(*scene) error) error {
	return b.withWorld(ctx, b.petOf(scale*usualFacts), false, func(w *world) error {
		s := &scene{world: w}
		for _, name := range []string{"SPEECH_MODEL", "WECHAT_APP_ID", "WECHAT_APP_SECRET", "WECHAT_TEMPLATE_ID"} {
			w.vars[name] = "bench"
		}
		w.vars["SPEECH_BASE_URL"], w.vars["WECHAT_BASE_URL"] = b.model.URL, b.model.URL+"/wechat"
		if err := errors.Join(w.restart(ctx), s.live(ctx, scale*usualDays)); err != nil {
			return err
		}
		if err := errors.Join(w.addPets(ctx, scale*usualPets-1, 5, b.petOf(usualFacts)), s.thisMorning(ctx)); err != nil {
			return err
		}
		return use(s)
	})
}

// goTo sets the clock to a time of a day.
func (w *world) goTo(ctx context.Context, day civil.Date, hour time.Duration) error {
	w.clock = time.Until(day.Start(civil.Beijing).Add(hour * time.Hour))
	return w.login(ctx)
}

// realToday is the scene's last day, since the commands and the browser read the real clock.
func realToday() civil.Date { return civil.DateOf(time.Now().In(civil.Beijing)) }

// live goes through the days up to yesterday.
func (s *scene) live(ctx context.Context, days int) error {
	first := realToday().AddDays(-days)
	err := errors.Join(s.goTo(ctx, first, 7), s.prescribe(ctx, "08:00", "20:00"))
	for i := 0; i < days && err == nil; i++ {
		day := first.AddDays(i)
		err = errors.Join(s.goTo(ctx, day, 21), s.Tick(ctx), s.runJobs(ctx), checksIn(record.Entry{
			Score: new(70 + i%20), WeightKg: new(4.5 + float64(i%3)/100),
			Measurements: &[]record.Measurement{{Name: "呼吸频率", Amount: new(22.0 + float64(i%5)), Unit: "次/分"}, {Name: "饮水量", Amount: new(180.0 + float64(i%40)), Unit: "ml"}},
		})(s.world, ctx))
		for _, hour := range []time.Duration{8, 20} {
			err = errors.Join(err, s.mark(ctx, day.Start(civil.Beijing).Add(hour*time.Hour)))
		}
		for turn := 0; i%daysPerChat == 0 && turn < turnsPerChat; turn++ {
			err = errors.Join(err, s.ask(ctx, s.next()))
		}
	}
	return err
}

// addPets adds pets like p. One in every few takes a medicine.
func (w *world) addPets(ctx context.Context, n, few int, p pet) (err error) {
	p.Facts = slices.DeleteFunc(slices.Clone(p.Facts), func(f fact) bool { return f.Category.Subject() != memory.Pet || f.Slot == memory.Medication })
	for i := 1; i <= n && err == nil; i++ {
		p.Name = fmt.Sprint("猫", i)
		other := &world{App: w.App, handler: w.handler, pet: p, clock: w.clock, stored: map[string]string{}}
		if err = errors.Join(other.adopt(ctx), other.remember(ctx), other.checkpoint(ctx)); i%few == 0 {
			err = errors.Join(err, other.prescribe(ctx, "08:00", "20:00"))
		}
	}
	return err
}

// thisMorning leaves one of each thing that a request can name.
func (s *scene) thisMorning(ctx context.Context) error {
	var (
		guest, carer   = &world{App: s.App, handler: s.handler}, &world{App: s.App, handler: s.handler}
		used, open     store.Invitation
		members        store.Page[store.Member]
		message        notify.Result
		general        chat.Result
		ofOwner, added struct {
			ID      string
			Receipt store.Receipt
		}
		invitation = struct {
			Role store.PetRole `json:"role"`
		}{store.Carer}
	)
	err := errors.Join(
		s.goTo(ctx, realToday(), 4), s.Tick(ctx), s.runJobs(ctx), // the night's upkeep
		s.goTo(ctx, realToday(), 10), s.Tick(ctx), s.runJobs(ctx),
		guest.signUp(ctx, "guest"), carer.signUp(ctx, "carer"),
		s.call(ctx, "POST /pets/{pet}/invites", invitation, &used),
		carer.call(ctx, "POST /me/invites/accept", &used, nil),
		s.call(ctx, "POST /pets/{pet}/invites", invitation, &open),
		s.call(ctx, "GET /pets/{pet}/members", nil, &members),
		s.call(ctx, "POST /functions/sendSubscribeMessage", notify.Request{PetID: s.access.Pet.ID, Content: "该称体重了"}, &message),
		s.call(ctx, "POST /me/memories", record.NewMemory{Category: "identity", Content: "是上夜班的护士"}, &ofOwner),
		s.call(ctx, "POST /pets/{pet}/memories", record.NewMemory{Category: memory.Diet, Content: "爱吃蒸熟的红薯"}, &added),
		s.call(ctx, "POST /functions/askVet", chat.Request{Message: "怎么挑宠物医院"}, &general))
	for range turnsPerChat { // a chat that is still to be read
		err = errors.Join(err, s.ask(ctx, s.next()))
	}
	if err != nil {
		return err
	}
	s.guest, s.jobs = guest.token, nil
	s.ids = map[string]string{
		"/pets/{id}": s.access.Pet.ID, "/reminders/{rid}": s.reminder.ID, "/medicines/{mid}": s.reminder.MemoryID,
		"/me/memories/{mid}": ofOwner.ID, "/memories/{mid}": added.ID, "/members/{mid}": members.Items[len(members.Items)-1].ID,
		"/me/conversations/{cid}": *general.ConversationID, "/conversations/{cid}": s.conversationID,
		"{id}": s.access.Pet.ID, "{cid}": s.conversationID, "{nid}": message.ID, "{code}": open.Code, "{undo}": added.Receipt.Undo,
		"{date}": string(realToday()), "{fact}": s.reminder.MemoryID,
	}
	return nil
}

func (w *world) signUp(ctx context.Context, openID string) error {
	session, err := w.Sessions.Open(ctx, openID)
	w.token = session.Token
	return errors.Join(err, w.call(ctx, "PUT /me", account.ProfileChange{Consent: new(true)}, nil))
}

// fill puts the scene's ids for the placeholders of a path or a body.
func (s *scene) fill(text string) string {
	var pairs []string
	for placeholder, id := range s.ids {
		before, _, _ := strings.Cut(placeholder, "{")
		pairs = append(pairs, placeholder, before+id)
	}
	return strings.NewReplacer(pairs...).Replace(text) // which takes the match that starts first
}
