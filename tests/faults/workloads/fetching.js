// The same names are imported each time, so one whose fetch was cut short must be fetched again.
modules.outer = 'import "inner"; import "data" with { type: "json" }; export let a;';
modules.inner = "export let b;";
modules.data = "[1]";
import("outer").catch(() => {}).then(() => "settled");
