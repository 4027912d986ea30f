package rules

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"petlore/shared/reading/passage"
)

func TestReminders(t *testing.T) {
	tuesday := time.Date(2026, 12, 29, 10, 0, 0, 0, time.UTC)
	for _, tt := range [][2]string{
		{"以后每天早上8点和晚上8点提醒我喂药，1月15号提醒我复查", "喂药 [08:00 20:00] 1d; 复查 2027-01-15"},
		{"Remind me every day at 8am to give her pill", "give her pill [08:00] 1d"},
		{"Can you remind me to give Rex his insulin at 7:30am and 7:30 pm every day?", "Rex: give Rex his insulin [07:30 19:30] 1d"},
		{"每天早晚八点半，提醒我给Rex滴眼药，连续7天", "Rex: 给Rex滴眼药 [08:30 20:30] 1d to 2027-01-04"},
		{"提醒我每天8點和20點餵貝那普利2.5mg", "餵貝那普利2.5mg [08:00 20:00] 1d"},
		{"从明天开始隔天晚上九点提醒我补液，到1月20号为止", "补液 2026-12-30 [21:00] 2d to 2027-01-20"},
		{"明早7点提醒我禁食", "禁食 2026-12-30 [07:00]"},
		{"今晚9点提醒我测血糖好吗", "测血糖 2026-12-29 [21:00]"},
		{"每晚十点提醒我铲屎", "铲屎 [22:00] 1d"},
		{"半小时后提醒我喂饭", "喂饭 2026-12-29 [10:30]"},
		{"每月31号提醒我做体外驱虫", "做体外驱虫 2026-12-31 1m"},
		{"每三个月提醒我驱虫", "驱虫 3m"},
		{"每周六下午3点提醒我称体重", "称体重 2027-01-02 [15:00] 7d"},
		{"每周一三五提醒我补液", "补液 [mon wed fri]"},
		{"提醒我每周二、周六晚上8点补液", "补液 [20:00] [tue sat]"},
		{"Remind me every Monday and Thursday to give fluids", "give fluids [mon thu]"},
		{"它吐了两次。下周五提醒我复诊", "复诊 2027-01-08"},
		{"Please remind me on January 15 about the recheck, thanks", "the recheck 2027-01-15"},
		{"remind me tomorrow evening at 6 to collect her food", "collect her food 2026-12-30 [18:00]"},
		{"Remind me every other day at 9pm for 2 weeks to give fluids", "give fluids [21:00] 2d to 2027-01-11"},
		{"remind me in 3 days to call the vet", "call the vet 2027-01-01"},
		{"Remind me daily at noon to brush her", "brush her [12:00] 1d"},

		{"不用每天8点提醒我喂药了", ""},
		{"医生提醒我每天8点喂药", ""},
		{"如果它再吐，明天提醒我去医院", ""},
		{"提醒我喂药", ""},
		{"明天3点提醒我喂药", ""},
		{"8点提醒我喂药", ""},
		{"明天晚上提醒我喂药", ""},
		{"remind me at 11am instead to give her pill", ""},
		{"改成每天9点提醒我喂药", ""},
		{"每8小时提醒我喂药", ""},
		{"每隔两天提醒我补液", ""},
		{"每天8点提醒我喂药，周末除外", ""},
		{"明天提醒我预约下周五复查", ""},
		{"提醒我一下明天要带什么", ""},
		{"Don't remind me every day at 8am to give her pill", ""},
		{"Remind me what the vet said on Monday", ""},
		{"That reminds me, she has a recheck on Friday", ""},
		{"Remind me twice a day to give her pill", ""},
		{"Remind me tomorrow to buy her daily pills", ""},
		{"Remind me at 8am on weekdays to feed her", ""},
	} {
		var got []string
		read, unread := Reminders(passage.Passage{
			Pets: []passage.Pet{{Name: "薯条", Sex: "female"}, {Name: "Rex", Sex: "male"}}, Messages: []passage.Message{{Text: tt[0], Time: tuesday}},
		})
		if (unread == nil) == (read == nil) && !strings.HasPrefix(tt[0], "That") {
			t.Errorf("%s: read %v, unread %v", tt[0], read, unread)
		}
		for _, r := range read {
			line := fmt.Sprintf("%s: %s %s %v %v %dd %dm to %s.", r.Pet, r.Text, r.Date, r.Times, r.Weekdays.List(), r.EveryDays, r.EveryMonths, r.Until)
			got = append(got, strings.Join(strings.Fields(strings.NewReplacer("薯条:", "", "[]", "", " 0d", "", " 0m", "", " to .", "").Replace(line)), " "))
			got[len(got)-1] = strings.TrimSuffix(got[len(got)-1], ".")
		}
		if got := strings.Join(got, "; "); got != tt[1] {
			t.Errorf("%s: got %q, want %q", tt[0], got, tt[1])
		}
	}
}
