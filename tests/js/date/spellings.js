// What Date.parse accepts. Beyond the standard's own format, these are V8's answers.
const local = (...fields) => new Date(...fields).getTime();
const utc = Date.UTC;

const spellings = {
  "2011": utc(2011, 0),
  "2011-10": utc(2011, 9),
  "2011-10-09": utc(2011, 9, 9),
  "2011-02-31": utc(2011, 2, 3),
  "2011-10-09T14:48": local(2011, 9, 9, 14, 48),
  "2011-10-09T24:00:00Z": utc(2011, 9, 10),
  "2011-10-09T14:48:01.23456+05:30": utc(2011, 9, 9, 9, 18, 1, 234),
  "2011-10-09T14:48:01-0100": utc(2011, 9, 9, 15, 48, 1),
  "-000001-01-01T00:00Z": -62198755200000,
  "2011-10-09 14:48": local(2011, 9, 9, 14, 48),
  "2011-10-09 14:48:00.5Z": utc(2011, 9, 9, 14, 48, 0, 500),
  "2011-10-09 14:48:00 +02": utc(2011, 9, 9, 12, 48),
  "2011-10-09 UTC": utc(2011, 9, 9),
  "2011-1-9": local(2011, 0, 9),
  "2011/10/09": local(2011, 9, 9),
  "10/9/2011": local(2011, 9, 9),
  "10.9.49": local(2049, 9, 9),
  "10-9-50": local(1950, 9, 9),
  "10/9/2011, 2:48:00 PM": local(2011, 9, 9, 14, 48),
  "Oct 9": local(2001, 9, 9),
  "October 2011": local(2011, 9, 1),
  "october 9, 2011 12:05 am": local(2011, 9, 9, 0, 5),
  "9-Oct-2011": local(2011, 9, 9),
  "2011 Oct 9": local(2011, 9, 9),
  "Sunday, 09-Oct-11 14:48:00 GMT": utc(2011, 9, 9, 14, 48),
  "Sun, 09 Oct 2011 14:48:00 PDT": utc(2011, 9, 9, 21, 48),
  "Sun Oct  9 14:48:00 2011": local(2011, 9, 9, 14, 48),
  "Sun Oct 09 14:48:00 +0000 2011": utc(2011, 9, 9, 14, 48),
  "Sun Oct 09 2011 14:48:00 GMT-0330 (a (nested) comment)": utc(2011, 9, 9, 18, 18),
  "Oct 9 2011 GMT+1": utc(2011, 9, 8, 23),
};
for (const [text, time] of Object.entries(spellings)) assertEqual(Date.parse(text), time, text);

for (const text of [
  "", "soon", "14:48", "2011-13-01", "2011-10-32", "2011-10-09T14", "2011-10-09T24:01",
  "2011-10-09T14:48+24:00", "2011-10-09T14:48 ", "-000000-01-01T00:00Z", "+275760-09-13T00:00:00.001Z",
  "2011-10-09T14:48+01:60", "2011-10-09T14:48+0199", "2011-10-09T14:48+001:0", "2011-10-09T14:48+:0100",
  "13/13/2011", "Oct 9 2011 13:00 PM", "Oct 9 2011 25:00", "Oct 9th 2011", "Oct 9 2011 later",
])
  assertEqual(Date.parse(text), NaN, text);

for (const time of [0, 1318171680000, -1e12, 2e14]) {
  const date = new Date(time);
  for (const text of [date.toString(), date.toUTCString(), date.toISOString()])
    assertEqual(Date.parse(text), time, text);
}
