package rules

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestABareHourIsTheMorningsIfTheEveningsCannotBeMeant(t *testing.T) {
	for _, tt := range []struct {
		text string
		hour int // at which it is said
		want string
	}{
		{"血糖8点18.2，12点2.4", 13, "08:00 12:00"},
		{"血糖8点18.2，12点2.4", 21, "08:00 12:00"},
		{"血糖8点18.2，10点9.1，16点2.4", 23, "08:00 10:00 16:00"},
		{"血糖8点18.2", 10, "08:00"},
		{"血糖8点18.2", 21, ""},
		{"血糖8点18.2，22点9.1", 23, " 22:00"},
		{"昨天血糖8点18.2", 10, ""},
	} {
		p := chat(tt.text)
		p.Messages[0].Time = said.Add(time.Duration(tt.hour-said.Hour()) * time.Hour)
		var got []string
		for _, e := range Read(p) {
			got = append(got, e.Value.Time)
		}
		if got == nil || strings.Join(got, " ") != tt.want {
			t.Errorf("%s at %d: got %q, want %q", tt.text, tt.hour, got, tt.want)
		}
	}
}

func TestAFigureIsFoundAwayFromItsName(t *testing.T) {
	for want, messages := range map[string][]string{
		"2.1": {
			"血糖只有2.1", "血糖掉到2.1了", "刚测了血糖，只有2.1", "血糖从18.2掉到2.1了", "昨天血糖18，今天2.1", "血糖从昨天的18掉到2.1了", "血糖仪显示2.1怎么办", "血糖很低，才2.1",
			"血糖打完胰岛素后居然2.1", "我测了血糖。结果显示2.1", "血糖一直2.1", "血糖才2.1", "Just tested her glucose, it is 2.1", "glucose 2 hours after the shot is 2.1",
		},
		"18.2 2.1": {"血糖早上18.2，现在2.1", "血糖早上18.2现在2.1", "早上血糖18.2，打了2单位胰岛素，现在2.1", "血糖8点18.2，12点2.1", "血糖18.2，现在居然2.1"},
		"38":       {"glucose dropped from 300 to 38", "Her glucose is down to 38", "checked her glucose, meter says 38", "her blood sugar is only 38 this morning"},
		"300 38":   {"her glucose was 300 this morning and now 38"},
		"2":        {"血糖只有2", "血糖才2", "血糖掉到2了"},
		"<3":       {"血糖不到3", "glucose dropped below 3"},
		"41":       {"体温烧到41度了", "量了体温，41度"},
		"60":       {"睡着的时候呼吸达到60", "counted his breathing, about 60"},
		"18":       {"血糖18，胰岛素早上2.5，晚上1.5", "血糖18，加到2.5了", "血糖18，体重3.1", "血糖18，剂量2.5", "glucose 18, dose is 2.5", "血糖18，2点30再测"},
		"": {
			"血糖高，打了2单位", "血糖高，打了2.5", "测了血糖，打1.5", "血糖降了2.1", "血糖不能低于3", "血糖试纸买了50条", "血糖仪50块", "血糖没问题，花了50", "呼吸道感染花了300", "血糖试纸2.5一张", "昨天血糖只有2.1", "如果血糖掉到2.1怎么办",
			"我的血糖很低，只有2.1", "邻居的猫血糖只有2.1", "体温正常，外面35度", "血糖正常，它3岁了", "血糖正常，3.1公斤",
			"glucose curve on the 2nd", "glucose check today at 2", "glucose curve at 2:30", "her glucose is fine, she is 3", "glucose dropped by 50", "glucose should not go below 60",
			"the glucose strips were $45", "bought glucose strips, 50 count", "the temperature today is 30", "temperature check on Mar 28",
		},
	} {
		for _, message := range messages {
			var got []string
			for _, v := range Readings(chat(message)) {
				got = append(got, fmt.Sprint(v.Bound, v.Amount))
			}
			if strings.Join(got, " ") != want {
				t.Errorf("%s: got %q, want %q", message, got, want)
			}
		}
	}
}

func TestAReadingIsKeptIfEveryWordBeforeItIsKnown(t *testing.T) {
	testRead(t, [][2]string{
		{"血糖只有2.1", "measurement(血糖 2.1) 血糖只有2.1"},
		{"血糖掉到2.1了", "measurement(血糖 2.1) 血糖掉到2.1了"},
		{"血糖早上18.2，现在2.1", "measurement(血糖 18.2) 血糖早上18.2; measurement(血糖 2.1) 血糖现在2.1"},
		{"昨天血糖18，今天2.1", "measurement(血糖 18) 昨天血糖18 @2026-03-17; measurement(血糖 2.1) 血糖今天2.1 @2026-03-18"},
		{"刚测了血糖，只有2.1", "measurement(血糖 2.1) 刚测了血糖，只有2.1"},
		{"glucose dropped from 300 to 38", "measurement(glucose 38) glucose dropped from 300 to 38"},
		{"her glucose was 300, now 38", "measurement(glucose 300) her glucose was 300; measurement(glucose 38) glucose now 38"},
		{"血糖18.2，空腹测的", "measurement(血糖 18.2) 血糖18.2，空腹测的"},
		{"血糖18.2，打了2.5", "measurement(血糖 18.2) 血糖18.2，打了2.5"},
		{"它血糖18.2，吐了两次", "measurement(血糖 18.2) 血糖18.2; health 吐了两次"},
		{"NEU% 70，NEU# 7.2", "measurement(NEU% 70) NEU% 70; measurement(NEU# 7.2) NEU# 7.2"},
	})
	testSlots(t, "", []readCase{{contents: texts("血糖仪花了50", "血糖试纸还剩40", "测了血糖，打了2.5", "glucose strips are 45")}})
}
