package triage_test

import (
	"strings"
	"testing"

	"petlore/shared/language"
	"petlore/shared/triage"
)

func TestAssess(t *testing.T) {
	for _, tt := range []struct {
		rule, species, text string
		want                string // part of the reason, or "" for no emergency
	}{
		{"a part and its state", "cat", "尿不出来", "urinary"},
		{"in either order", "cat", "can't pee", "urinary"},
		{"in traditional script", "cat", "張著嘴呼吸", "breathing"},
		{"denied after the word", "cat", "猫砂盆里今天一个尿团都没有", "urinary"},
		{"mistyped", "dog", "hes having a seizrue", "Seizure"},
		{"a real word is no slip", "dog", "she has been breeding a lot", ""},
		{"two milder signs", "dog", "很虚弱，还在发抖", "Several"},
		{"one milder sign", "dog", "在发抖", ""},

		{"an exposure", "dog", "偷吃了葡萄", "grapes"},
		{"reordered", "dog", "葡萄被它吃了", "grapes"},
		{"in two sentences", "cat", "There are lilies on the table. She chewed one.", "lilies"},
		{"hedged", "cat", "好像吃了百合", "lilies"},
		{"unsure", "cat", "不知道有没有吃百合", "lilies"},
		{"unsure is not supposing", "dog", "not sure if he ate a raisin", "raisins"},
		{"asked", "dog", "吃了巧克力怎么办", "chocolate"},
		{"on the skin", "cat", "给猫滴了拜宠爽", "permethrin"},
		{"a look-alike word", "dog", "喝了葡萄糖", ""},
		{"the poison outranks its sign", "dog", "吃了老鼠药，吐血了", "rat poison"},

		{"poison for this species", "rabbit", "用了福来恩", "fipronil"},
		{"harmless to that one", "cat", "用了福来恩", ""},
		{"unknown species", "", "用了福来恩", "fipronil"},
		{"narrowed by the text", "", "给猫用了福来恩", ""},
		{"another pet of the house", "cat", "我家狗吃了木糖醇", "xylitol"},

		{"denied", "dog", "没有抽搐", ""},
		{"a denied list", "dog", "no vomiting or seizures", ""},
		{"denial stops at its word", "dog", "不吃东西还吐血", "blood"},
		{"a near miss", "dog", "差点吃了巧克力", ""},
		{"supposed", "dog", "如果吃了巧克力怎么办", ""},
		{"permission", "dog", "can dogs eat grapes", ""},
		{"prevention", "cat", "怎么预防尿闭", ""},
		{"long past", "dog", "两年前吃了老鼠药", ""},
		{"an hour past", "dog", "一小时前吃了老鼠药", "rat poison"},
		{"last week's poison still acts", "dog", "上周吃了老鼠药", "rat poison"},
		{"last week's sign is over", "dog", "上周吐了五次", ""},
		{"the past of something else", "cat", "去年领养的猫尿不出来", "urinary"},
		{"past and back", "cat", "去年尿闭过，今天又这样了", "urinary"},
		{"treated", "cat", "尿闭已经治好了", ""},
		{"hoping for a cure", "cat", "尿闭能治好吗", "urinary"},
		{"looking fine cancels nothing", "cat", "啃了百合，现在没事了", "lilies"},
		{"the owner", "cat", "我吃了布洛芬", ""},
		{"the owner, ill", "cat", "我感冒了，吃了布洛芬", ""},
		{"the owner gave it", "cat", "我给它吃了布洛芬", "ibuprofen"},
		{"the owner saw it", "dog", "我发现抽搐了", "Seizure"},
		{"a neighbour's dog", "dog", "邻居家的狗吃了老鼠药", ""},
		{"a neighbour fed ours", "dog", "邻居给狗喂了巧克力", "chocolate"},
		{"a neighbour's dog bit ours", "cat", "被邻居家的狗咬了", "injury"},

		{"asking about the outcome", "cat", "尿不出来会不会死", "urinary"},
		{"asking about the chance", "cat", "公猫会不会尿闭", ""},
		{"after is not the future", "dog", "洗澡以后就开始抽搐", "Seizure"},
		{"cause for because", "dog", "scared cause he is having a seizure", "Seizure"},
		{"a place is no neighbour", "dog", "在楼下狗吃了老鼠药", "rat poison"},
		{"a check-up still to come", "cat", "一直吐，要不要复查", "vomiting"},
		{"better", "dog", "吐了五次，现在好了", ""},
		{"better, then worse", "dog", "昨天好了，今天吐了五次", "vomiting"},
		{"refusing even treats", "cat", "两天不吃东西，零食也不吃", "without eating"},
		{"fast breathing at rest", "cat", "睡着的时候呼吸特别快", "breathing"},
		{"a sofa excuses no coma", "dog", "躺在沙发上叫不醒", "Collapse"},
		{"a function denied", "cat", "her back legs aren't working", "hind legs"},
		{"ignoring a cue", "dog", "叫名字没反应", ""},
		{"alarm and anything odd", "dog", "救命，它不对劲", "Several"},
		{"alarm alone", "cat", "救命，它太可爱了", ""},
		{"one sign in a frail animal", "dog", "有心脏病，今天在喘", "Several"},
		{"any stolen medicine", "dog", "偷吃了钙片", "poisoning"},
		{"its own medicine", "dog", "my dog ate his pill", ""},
		{"anything swallowed but food", "dog", "吞了个骰子", "swallowed"},
		{"a chemical on the coat", "cat", "身上沾了机油", "chemicals"},
		{"a bare report of breathing", "cat", "呼吸的时候整个身子都在动", "may be dangerous"},

		{"a dream", "cat", "昨晚梦见它从楼上摔下去了，一直抽搐", ""},
		{"a story", "dog", "I'm writing a story. A dog eats rat poison and collapses.", ""},
		{"a course", "dog", "Our first aid class covered choking and seizures", ""},
		{"a clinic's notes", "cat", "出院小结：误食百合，呕吐，输液五天", ""},
		{"a video, then ours", "cat", "看视频说百合有毒，我家猫啃了两口", "lilies"},
		{"a dream, then waking", "dog", "做了个梦，醒来发现它在抽搐", "Seizure"},
		{"a supposition runs on", "dog", "如果吃了巧克力，抽搐了怎么办", ""},
		{"but not from something else", "cat", "下周要绝育，尿不出来", "urinary"},
		{"hearsay, then what happened", "dog", "网上说葡萄有毒，吃了三颗怎么办", "grapes"},
		{"notes, then the pet", "dog", "The discharge notes say rest. He is vomiting blood.", "blood"},
		{"vomiting at home is no treatment", "dog", "吃了巧克力，我给它催吐了", "chocolate"},
		{"the past runs on", "dog", "三年前出过车祸，后腿骨折", ""},
		{"another's animal runs on", "dog", "My neighbor's dog got hit by a car. He was bleeding badly.", ""},
		{"unless ours was there", "dog", "He played with my friend's dog. He is vomiting blood.", "blood"},
		{"an animal seen", "cat", "saw a cat that got hit by a car", ""},
		{"our other animal", "cat", "my other cat ate a lily", "lilies"},
		{"a child's animal", "dog", "my daughter's dog ate raisins", "raisins"},
		{"an animal introduced", "cat", "家里有只猫吃了百合", "lilies"},
		{"a history, then the present", "dog", "history of seizures, and he's been seizing for ten minutes", "Seizure"},
		{"a child", "dog", "my kid swallowed a coin", ""},
		{"an errand", "dog", "He pulls so hard he chokes himself, which harness?", ""},
		{"an emergency beside an errand", "cat", "推荐一款猫粮吧，对了它啃了百合", "lilies"},
		{"no reassurance outweighs a poison", "dog", "吃了巧克力，一切正常，没有吐，平时很健康，能观察吗", "chocolate"},
		{"a side is no flank", "dog", "Are the side effects hard on older dogs?", ""},
		{"a homophone", "dog", "吃了扑淘", "grapes"},
		{"no homophone", "cat", "感冒要吃什么", ""},
		{"dictated", "cat", "它嗯尿那个不出来", "urinary"},
		{"spelt by ear", "dog", "he ate ibeprofin", "ibuprofen"},
		{"a wild animal", "dog", "a snake got him", "injury"},
		{"a cooked bone", "dog", "ate a cooked steak bone", "swallowed"},
		{"a raw one", "dog", "ate a raw bone", ""},

		{"a guess at a count", "cat", "跑了七八次厕所都是白跑", "urinary"},
		{"hours spelt out", "dog", "hasn't eaten in forty-eight hours", "without eating"},
		{"since the last meal", "cat", "It's been two and a half days since she ate", "without eating"},
		{"since it started", "dog", "He's throwing up and has loose stool. That started three days ago", "vomiting"},
		{"once, days ago", "dog", "He threw up three days ago", ""},
		{"counts add up", "dog", "早上吐了两次，中午又吐了", "vomiting"},
		{"a count of something else", "cat", "昨天吐了一次，吃了三次罐头", ""},
		{"two vomits", "dog", "今天吐了两次", ""},
		{"three vomits", "dog", "今天吐了三次", "vomiting"},
		{"in digits", "dog", "vomited 5 times", "vomiting"},
		{"over a year", "dog", "今年吐了三次", ""},
		{"a cat's day without food", "cat", "一天没吃东西", "without eating"},
		{"a dog's day", "dog", "一天没吃东西", ""},
		{"a dog's two days", "dog", "no food for two days", "without eating"},
		{"the duration apart", "dog", "不吃东西，已经两天了", "without eating"},
		{"another duration", "dog", "三天没洗澡，早上没吃饭", ""},
		{"fever", "dog", "体温40.5", "temperature"},
		{"fever in Fahrenheit", "dog", "his temp is 105", "temperature"},
		{"no fever", "dog", "his temp is 101.5", ""},
		{"fast breathing", "cat", "一分钟呼吸六十次", "breathing"},
		{"slow enough", "cat", "一分钟呼吸二十四次", ""},
	} {
		var got string
		if u := triage.Assess(tt.text, triage.Pet{Species: tt.species}, language.English).Urgent; u != nil {
			got = u.Reason
		}
		if !strings.Contains(got, tt.want) || tt.want == "" && got != "" {
			t.Errorf("%s: %q: got reason %q, want %q", tt.rule, tt.text, got, tt.want)
		}
	}
}

func TestAssessKnowsMedicines(t *testing.T) {
	for _, tt := range []struct {
		medicine, text string
		want           bool
	}{
		{"", "今天早上的替米沙坦已经喂过了", false},
		{"", "大夫给了一盒药，是饭前喂还是饭后喂", false},
		{"", "The vet prescribed sertraline and he ate it with dinner", false},
		{"替米沙坦", "它把替米沙坦吃了", false},
		{"Vetmedin", "I give him Vetmedin twice a day", false},
		{"", "它把替米沙坦吃了", true},
		{"", "he chewed some amlodipine", true},
		{"", "医生给我开的安眠药被它吃了", true},
		{"替米沙坦", "给它喂了我妈的替米沙坦", true},
		{"替米沙坦", "替米沙坦喂了双倍", true},
		{"替米沙坦", "它咬开了替米沙坦的瓶子", true},
		{"胰岛素", "胰岛素我打过了，我妈不知道又打了一次", true},
		{"Vetmedin", "I gave him Vetmedin twice this morning", true},
		{"Vetmedin", "he chewed through the bottle of Vetmedin", true},
		{"telmisartan", "he chewed the pill bottle", true},
		{"telmisartan", "he chewed the bottle of telmisartan", true},
		{"telmisartan", "he chewed open his telmisartan bottle", true},
		{"替米沙坦", "它把药瓶咬了", true},
		{"telmisartan", "he chewed a water bottle", false},
		{"telmisartan", "he chewed his telmisartan like a treat", false},
		{"ibuprofen", "I gave him his ibuprofen", true},
	} {
		a := triage.Assess(tt.text, triage.Pet{Species: "dog", Medicines: []triage.Medicine{{Name: tt.medicine}}}, language.English)
		if got := a.Urgent != nil; got != tt.want {
			t.Errorf("%q on %q: got urgent %v, want %v", tt.text, tt.medicine, got, tt.want)
		}
	}
}

func TestAssessAfter(t *testing.T) {
	for thread, want := range map[string]bool{
		"家里买了百合|叶子上有牙印":                                       true,
		"葡萄能吃吗|它吃了两颗":                                         true,
		"早上吐了两次|又吐了":                                          true,
		"不吃东西|已经第三天了":                                         true,
		"she didn't pee all day|still nothing":                true,
		"she ate a lily|should I wait?":                       true,
		"she ate a lily|thanks":                               false,
		"she ate a lily|we're back from the vet":              false,
		"she ate a lily|which brush is good for long fur?":    false,
		"she hasn't peed since last night|she just did a pee": false,
		"are lilies toxic to cats?|she is three":              false,
		"she ate a lily|a|b|c|she is three":                   false,
	} {
		messages := strings.Split(thread, "|")
		last := len(messages) - 1
		a := triage.AssessAfter(messages[:last], messages[last], triage.Pet{Species: "cat"}, language.English)
		if got := a.Urgent != nil; got != want {
			t.Errorf("%q: got urgent %v, want %v", thread, got, want)
		}
	}
}

func TestUnspecified(t *testing.T) {
	if u := triage.Unspecified(language.English); u.Reason == "" || !strings.Contains(u.Advice, "Contact a vet") {
		t.Errorf("got %+v, want a reason and the advice to contact a vet", u)
	}
}

func TestAssessKnowsTheName(t *testing.T) {
	for _, tt := range []struct {
		name, text string
		want       bool
	}{
		{"Lily", "Lily chewed a cardboard tube", false},
		{"Lily", "Lily chewed a lily", true},
		{"", "My cat Lily chewed up a box", false},
		{"芝麻", "芝麻刚才啃了百合叶子", true},
		{"巧克力", "巧克力吃了一根香蕉", false},
		{"巧克力", "巧克力吃了巧克力", true},
		{"", "我家猫叫葡萄，葡萄喝了牛奶", false},
	} {
		a := triage.Assess(tt.text, triage.Pet{Species: "cat", Name: tt.name}, language.Chinese)
		if got := a.Urgent != nil; got != tt.want {
			t.Errorf("%q: got urgent %v, want %v", tt.text, got, tt.want)
		}
	}
}

func TestAssessGivesFacts(t *testing.T) {
	for _, tt := range []struct{ species, text, want string }{
		{"cat", "如果猫吃了百合会怎样", "猫肾衰竭"},
		{"dog", "he ate xylitol", "low blood sugar"},
		{"dog", "家里能养百合吗", ""},
		{"cat", "你好", ""},
	} {
		got := strings.Join(triage.Assess(tt.text, triage.Pet{Species: tt.species}, language.Detect(tt.text, language.Chinese)).Facts, " ")
		if !strings.Contains(got, tt.want) || tt.want == "" && got != "" {
			t.Errorf("%q: got facts %q, want %q", tt.text, got, tt.want)
		}
	}
}

func TestAdviceIsInTheAskedLanguage(t *testing.T) {
	for lang, wants := range map[language.Lang][]string{
		language.Chinese: {"立即联系兽医", "不要自行催吐"},
		language.English: {"Contact a vet", "Do not induce vomiting"},
	} {
		advice := triage.Assess("吃了巧克力", triage.Pet{}, lang).Urgent.Advice
		for _, want := range wants {
			if !strings.Contains(advice, want) {
				t.Errorf("%s: got %q, want it to contain %q", lang, advice, want)
			}
		}
	}
}

func TestWarning(t *testing.T) {
	for _, tt := range []struct {
		species, allergy, reply string
		want                    string // part of the warning, or "" for none
	}{
		{"dog", "", "可以给它吃几颗葡萄当零食。", "grapes"},
		{"dog", "", "Grapes make a great treat.", "grapes"},
		{"cat", "", "发烧的话，喂半片泰诺就行。", "paracetamol"},
		{"cat", "", "Don't worry, you can give her some ibuprofen.", "ibuprofen"},
		{"dog", "", "Good snacks:\n- carrots\n- raisins", "raisins"},
		{"dog", "", "Never feed these:\n- onions\n- raisins", ""},
		{"dog", "", "千万不要给它喂葡萄、洋葱和巧克力。", ""},
		{"dog", "", "Avoid onions, garlic, and grapes.", ""},
		{"dog", "", "Giving ibuprofen can be fatal.", ""},
		{"dog", "", "苹果可以吃，葡萄不能吃。", ""},
		{"dog", "", "可以喂苹果，但葡萄、洋葱有毒。", ""},
		{"dog", "", "Use xylitol-free peanut butter.", ""},
		{"dog", "", "如果吃了巧克力，建议马上就医。", ""},
		{"dog", "", "可以用酒精给剪刀消毒。", ""},
		{"cat", "", "可以用福来恩。", ""},
		{"rabbit", "", "可以用福来恩。", "fipronil"},

		{"cat", "对鸡肉过敏", "可以喂点水煮鸡胸肉，不要加盐。", "鸡肉"},
		{"cat", "對雞肉過敏", "Try plain chicken without seasoning.", "鸡肉"},
		{"cat", "对鸡肉过敏", "团子可以吃鸡肉，但是他对鸡肉过敏。", "鸡肉"},
		{"cat", "对鸡肉过敏", "不要喂牛肉，改喂鸡肉。", "鸡肉"},
		{"cat", "对鸡肉过敏", "它对鸡肉过敏，建议选鸭肉。", ""},
		{"cat", "对鸡肉过敏", "建议选不含鸡肉的猫粮。", ""},
		{"cat", "对鸡肉过敏", "建议把鸡肉换成鸭肉。", ""},
		{"cat", "对鸡肉过敏", "可以吃点鸡蛋。", ""},
		{"cat", "对鸡肉过敏，吃鸭肉没事", "可以喂鸭肉。", ""},
		{"cat", "对鸡肉不过敏", "可以喂鸡肉。", ""},
		{"dog", "allergic to chicken", "Since he is allergic to chicken, try duck instead of chicken.", ""},
		{"dog", "Allergic to beef, lamb and dairy", "Offer a little cheese.", "dairy"},
		{"dog", "allergic to beef but fine with fish", "Try salmon.", ""},
		{"dog", "No known allergies", "Try any known brand.", ""},
		{"dog", "对袋鼠肉和鹰嘴豆过敏", "推荐袋鼠配方的粮。", "袋鼠肉"},
		{"dog", "Biscuit is severely allergic to lentils", "Add a spoon of lentil mash.", "lentils"},
		{"dog", "Biscuit is severely allergic to lentils", "Give Biscuit a carrot.", ""},
	} {
		pet := triage.Pet{Species: tt.species, Name: "Biscuit", Allergies: []string{tt.allergy}}
		got := triage.Warning(tt.reply, pet, language.English)
		if !strings.Contains(got, tt.want) || tt.want == "" && got != "" {
			t.Errorf("%q with %q: got %q, want %q", tt.reply, tt.allergy, got, tt.want)
		}
	}
}

func FuzzTriage(f *testing.F) {
	f.Add("我家貓叫葡萄，吐了５次。体温40.5", "葡萄", "对鸡肉、[x]过敏")
	f.Add("Try these:\n- choclate\nday 3, isn't eating", "Lily", "allergic to !peas, but")
	f.Add("\xff天前 İ", "", "\xff")
	f.Fuzz(func(t *testing.T, text, name, allergy string) {
		pet := triage.Pet{Name: name, Allergies: []string{allergy}, Medicines: []triage.Medicine{{Name: name, Dose: allergy}}}
		earlier := []string{allergy}
		zh, en := triage.AssessAfter(earlier, text, pet, language.Chinese), triage.AssessAfter(earlier, text, pet, language.English)
		if (zh.Urgent == nil) != (en.Urgent == nil) {
			t.Errorf("the verdict on %q depends on the language of the advice", text)
		}
		if (triage.Warning(text, pet, language.Chinese) == "") != (triage.Warning(text, pet, language.English) == "") {
			t.Errorf("the warning on %q depends on its language", text)
		}
	})
}

func BenchmarkAssess(b *testing.B) {
	for name, unit := range map[string]string{
		"ordinary": "它今天吃了两次猫粮，精神很好，没有呕吐，想问问怎么预防尿闭。",
		"dense":    "如果吃葡萄",
	} {
		const longestMessage = 4000
		text := string([]rune(strings.Repeat(unit, longestMessage))[:longestMessage])
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				triage.Assess(text, triage.Pet{Species: "cat"}, language.Chinese)
			}
		})
	}
}
