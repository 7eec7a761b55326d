// False is held as the same bits as zero, but is no length.
const make = () => [Array(false), new Array(1 > 2), Array(0)].map((array) => array.length).join();
for (let i = 0; i < 6; i++) assertEqual(Reflect.apply(make, null, []), "1,1,0");
