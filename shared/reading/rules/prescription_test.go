package rules

import "testing"

func TestANumberOrATimeThatIsNotReadMakesAProposal(t *testing.T) {
	for _, tt := range []struct {
		value    string
		messages []string
	}{
		{"泼尼松龙 5mg", texts("在吃泼尼松龙5mg，一周两次", "在吃泼尼松龙5mg，吃一天停一天", "在吃泼尼松龙5mg吃一天停一天", "在吃泼尼松龙5mg，每周一和周四",
			"在吃泼尼松龙5mg。一周两次", "一周两次，在吃泼尼松龙5mg", "在吃泼尼松龙5mg，隔日吃", "在吃泼尼松龙5mg，一天一次，周末不吃", "在吃泼尼松龙5mg，每天早上和晚上吃", "在吃泼尼松龙5mg，每天8点和20点", "在吃泼尼松龙5mg，一天一次，吃三天，停四天")},
		{"prednisolone 5 mg", texts("takes prednisolone 5 mg twice a week", "takes prednisolone 5 mg every Monday and Thursday", "takes prednisolone 5 mg daily, 3 days a week",
			"takes prednisolone 5 mg daily, except on weekends", "takes prednisolone 5 mg daily, not at weekends", "takes prednisolone 5 mg weekly, on Mon and Thu")},
		{"加巴喷丁", texts("在吃加巴喷丁每天100mg，分两次", "在吃加巴喷丁每天100mg分两次", "在吃加巴喷丁100mg，每次两片，一天一次", "在吃加巴喷丁1-2片，一天一次")},
		{"加巴喷丁 x2", texts("在吃加巴喷丁每天100mg，早晚各一次")},
		{"Apoquel", texts("takes two 16 mg Apoquel tablets daily", "takes Apoquel 32 mg a day in two doses")},
		{"阿莫西林 50mg x2", texts("在吃阿莫西林50mg，一天两次，明天开始吃，连吃5天", "在吃阿莫西林50mg，一天两次，吃7天，一周后复查")},
		{"泼尼松龙", texts("在吃泼尼松龙，一周两次", "在吃泼尼松龙5mg，每周一三五吃")},
	} {
		for _, message := range tt.messages {
			entries := Read(chat("薯条 " + message))
			if got, want := describe(entries), "medication("+tt.value+") "+message+" ?"; got != want {
				t.Errorf("got %s\nwant %s", got, want)
			} else if entries[0].Value.EveryDays != 0 {
				t.Errorf("%s: got every %d days", message, entries[0].Value.EveryDays)
			}
		}
	}
}

func TestAPlainPrescriptionNeedsNoTap(t *testing.T) {
	testRead(t, [][2]string{
		{"它在吃贝那普利5mg，每天早晚各一次", "medication(贝那普利 5mg x2) 在吃贝那普利5mg，每天早晚各一次"},
		{"医生开了阿莫西林50mg，一天两次，饭后吃，连吃5天", "medication(阿莫西林 50mg x2 until 2026-03-22) 医生开了阿莫西林50mg，一天两次，饭后吃，连吃5天 [vet]"},
		{"它在吃贝那普利5mg，一天两次，必须饭后吃，不能空腹", "medication(贝那普利 5mg x2) 在吃贝那普利5mg，一天两次，必须饭后吃，不能空腹"},
		{"它在吃贝那普利，一天两次，一次半片", "medication(贝那普利 半片 x2) 在吃贝那普利，一天两次，一次半片"},
		{"它在吃贝那普利5mg，每周一次", "medication(贝那普利 5mg) 在吃贝那普利5mg，每周一次"},
		{"它在吃贝那普利5mg，吐了两天", "medication(贝那普利 5mg) 在吃贝那普利5mg; health 吐了两天"},
		{"它一直在吃苯巴比妥，吃了三年了", "medication(苯巴比妥) 一直在吃苯巴比妥，吃了三年了"},
		{"He takes one 16 mg Apoquel tablet twice a day", "medication(Apoquel 16 mg x2) takes one 16 mg Apoquel tablet twice a day"},
	})
}
