package chat_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	. "petlore/shared/app/apptest"
	"petlore/shared/memory"
	"petlore/shared/store"
	"petlore/shared/store/tabletest"
)

// eveningWithNoModel returns the owner of a diabetic cat, who is on prednisolone too, and of a dog.
// It is 20:40 on 12 March, and no dose has been marked.
func eveningWithNoModel(t *testing.T) Owner {
	w := New(t, tabletest.Bolt(t), NoModel)
	o := diabetic(w)
	o.WithPet("旺财", "dog")
	Enter(o, "medication", `{"name":"prednisolone","dose":"10mg"}`)
	Enter(o, "medication", `{"name":"泼尼松龙","dose":"15mg"}`)
	w.Advance(10*time.Hour + 40*time.Minute)
	return o
}

// wantOffers checks the receipts of each message, with a dose's button as its day and time.
// Any may leave a note, but none may change a prescription.
func wantOffers(t *testing.T, o Owner, cases [][2]string) {
	t.Helper()
	before := prescriptions(o)
	for _, tt := range cases {
		var got []string
		for _, r := range o.Ask(tt[0]).Receipts {
			if r.Dose != nil {
				got = append(got, r.Dose.Due.Format("2 15:04"))
			} else if r.Status != store.Done {
				got = append(got, r.Kind+" "+string(r.Status))
			}
		}
		wantEqual(t, tt[0], strings.Join(got, ", "), tt[1])
		wantEqual(t, tt[0], prescriptions(o), before)
	}
}

func prescriptions(o Owner) string {
	var all []string
	for _, f := range o.Memories() {
		if f.Slot == memory.Medication && f.Status == memory.Active {
			all = append(all, f.Content)
		}
	}
	slices.Sort(all)
	return strings.Join(all, ", ")
}

func TestTheButtonIsOfTheDoseThatWasNamed(t *testing.T) {
	o := eveningWithNoModel(t)
	wantOffers(t, o, [][2]string{
		{"胰岛素打过了", "12 20:00"},
		{"早上的胰岛素打过了", "12 08:00"},
		{"今晚的胰岛素打过了", "12 20:00"},
		{"昨晚的胰岛素打过了", "11 20:00"},
		{"I gave the 胰岛素 last night", "11 20:00"},
		{"I gave the 8am 胰岛素", "12 08:00"},
		{"早上8点半打了胰岛素", "12 08:00"},
		{"8点的胰岛素打过了", "12 08:00, 12 20:00"},
		{"早上的胰岛素打过了，晚上的还没", "12 08:00"},
		{"胰岛素打过了，早上那针", ""},
		{"中午的胰岛素打过了", ""},
		{"前天的胰岛素打过了", ""},
		{"明早的胰岛素我来打", ""},
		{"旺财的胰岛素打过了", ""},
		{"邻居家的猫胰岛素打过了", ""},
	})
	for _, message := range []string{"今天早上的胰岛素打过了", "昨天晚上的胰岛素打过了"} {
		receipts := o.Ask(message).Receipts
		dose := receipts[len(receipts)-1].Dose
		Do[JSON](o, "POST /pets/{pet}/medicines/"+dose.MemoryID+"/doses", dose)
		wantOffers(t, o, [][2]string{{message + "啊", ""}})
	}
	wantEqual(t, "today", today(o), "08:00 done, 20:00 open")
}

func TestAChangeThatTheRulesCannotReadIsSaidNotToBeRecorded(t *testing.T) {
	wantOffers(t, eveningWithNoModel(t), [][2]string{
		{"Drop the prednisolone to 5mg from next Monday", "record refused"},
		{"泼尼松龙第一周每天10mg，第二周每天5mg，第三周隔天5mg", "record refused"},
		{"早上的胰岛素2单位打过了", "12 08:00"},
		{"Is 5mg of prednisolone a lot?", ""},
		{"The vet reduced the prednisolone to 5mg", "add asks"},
	})
}

func TestOneDoseOrDayStopsNoMedicine(t *testing.T) {
	wantOffers(t, eveningWithNoModel(t), [][2]string{
		{"今晚的胰岛素不打了", "record refused"},
		{"今天胰岛素不打了", "record refused"},
		{"这次的胰岛素不打了", "record refused"},
		{"胰岛素不打了，就今晚", "record refused"},
		{"它的泼尼松龙停了一天", "record refused"},
		{"We stopped the prednisolone for tonight", "record refused"},
		{"We stopped the prednisolone yesterday", "add asks"},
		{"从今天起胰岛素不打了", "add asks"},
	})
}

func TestNoOneDoseIsProposedForTwo(t *testing.T) {
	wantOffers(t, eveningWithNoModel(t), [][2]string{
		{"胰岛素早上2单位，晚上改成1单位", "record refused"},
		{"甘精胰岛素早上2单位，晚上改成1单位", "record refused"},
		{"甘精胰岛素早上改成3单位，晚上1单位", "record refused"},
		{"它的甘精胰岛素早上2单位晚上改成1单位", "record refused"},
		{"它晚上的甘精胰岛素改成1单位", "record refused"},
		{"The vet reduced the prednisolone to 5mg, then to 2.5mg", "record refused"},
		{"The vet reduced the prednisolone from 10mg to 5mg", "add asks"},
	})
}

func TestAYesAnswersTheQuestionBesideAButton(t *testing.T) {
	o := eveningWithNoModel(t)
	asked := o.Ask("We stopped the prednisolone. 今晚的胰岛素打过了")
	wantEqual(t, "asked", statuses(asked.Receipts), "add asks, mark asks")
	wantEqual(t, "yes", statuses(o.Ask("yes", asked).Receipts), "confirm done")
	WantIn(t, today(o), "20:00 open")
}

// "Recorded: gave the insulin" above a dose that is still open reads as if it had been marked.
func TestWordsThatOnlyTellOfADoseAreNoNoteBesideItsButton(t *testing.T) {
	for message, want := range map[string]string{gave: "mark asks", "早上打了胰岛素之后吐了": "add done, mark asks"} {
		o := diabetic(New(t, tabletest.Bolt(t), NoModel))
		wantEqual(t, message, statuses(o.Ask(message).Receipts), want)
	}
}
