package dev.sqlwarehouse.ingest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.ingest.csv.CsvFile;
import dev.sqlwarehouse.ingest.csv.CsvLayout;
import dev.sqlwarehouse.ingest.csv.CsvRows;
import dev.sqlwarehouse.ingest.csv.CsvTotals;
import dev.sqlwarehouse.project.CsvOptions;
import dev.sqlwarehouse.testing.PipeProject;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A total is known by its sums and its place, and a row that only happens to be a sum is data. */
class ExportTotalsTest {
    private static final Location FILE = Location.of("a.csv");

    @TempDir
    Path folder;

    /** Returns the lines that are taken for totals. */
    private static List<Integer> totalsOf(String content) {
        var file = new CsvFile(
                () -> new ByteArrayInputStream(content.getBytes(StandardCharsets.UTF_8)), FILE, CsvOptions.DEFAULT);
        CsvLayout layout =
                CsvLayout.of(file, List.of(content.split("[,;\n]", 3)).subList(0, 2));
        List<Integer> lines = new ArrayList<>();
        var totals = new CsvTotals(
                file, layout, row -> {}, total -> lines.add(total.row().line()));
        try (CsvRows rows = layout.openData(file)) {
            Stream.generate(rows::next).takeWhile(Objects::nonNull).forEach(totals::add);
        }
        totals.end();
        return lines;
    }

    /** Lines are separated by tildes, and each total starts with an exclamation mark. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "ad,taps~Tents,5~Stoves,5~!Total,10",
                "ad,taps~A,5~B,5~!Σ,10",
                "state,ad,budget,unit,taps,ctr,cost~on,Tents,50.00,EUR,21,3.5%,8.40~off,Stoves,20.00,EUR,8,1.1%,3.10~!--,Gesamt: Kampagnen,--,EUR,29,2.2%,11.50~!--,Gesamt: Konto,70.00,EUR,35,2.0%,14.00",
                "ad,unit,taps,cost,time~Tents,EUR,21,8.40,00:01:10~Stoves,EUR,8,3.10,00:00:30~!Kaikki,EUR,29,11.50,00:00:59",
                "ad,state,taps,cost~Tents,on,21,8.40~!Alls: Herferðir,--,21,8.40~!Alls: Reikningur,--,21,8.40",
                "ad,ad id,taps~!,,12~Tents,90001,5~Stoves,90002,7",
                "ad,taps,cost~!,29,11.50~Tents,21,8.40~,8,3.10",
                "ad,taps~Tents,5~Stoves,5~!Yhteensä,10",
                "ad,taps~!合计,10~Tents,5~Stoves,5",
                "ad,taps~!,10~Tents,5~Stoves,5",
                "ad,taps,cost~Tents,21,8.40~Stoves,8,3.10~!Everything,29,11.50",
                "ad,taps,cost~!Heildartala,29,11.50~Tents,21,8.40~Stoves,8,3.10",
                "ad,cost~Tents,184.41~Stoves,63.17~Maps,9.99~!Alles,257.57",
                "cost,ad~8.40,Tents~3.10,Stoves~!11.50,",
                "taps,cost,ad~21,8.40,Tents~8,3.10,Stoves~!29,11.50,Alles",
                "ad,taps~Tents,5~Stoves,5~!Samtals 2 herferðir,10",
                "day,taps~2025-01-01,5~2025-01-02,5~!Samtals,10",
                "id,taps~1,5~2,5~!,10",
                "ad,state,taps~Tents,on,5~Stoves,off,5~!Samtals,--,10",
                "ad,taps,cost,rate,reach~Tents,21,8.40,3.5%,900~Stoves,8,3.10,1.1%,400~!,29,11.50,2.2%,1100",
                "ad,cost~Tents,3.33~Stoves,3.33~Maps,3.33~!,10.00",
                "ad,yen~Tents,1204~Stoves,877~!,2082",
                "ad,cost~Tents,$8.40~Stoves,\"$1,003.10\"~!,\"$1,011.50\"",
                "ad;cost~Tents;1.008,40~Stoves;3,10~!;1.011,50",
                "ad,taps,cost~!,21,8.40~Tents,21,8.40",
                "ad,state,taps,cost~Tents,on,21,8.40~!Samtals,-,21,8.40",
                "ad,taps~Tents,1~!Total of 1 results,1",
                "ad,taps~Tents,0~Stoves,0~!Total,0",
                "ad,state,taps~!Total: Account,--,0",
                "ad,rate~Tents,0.1~Stoves,0.4~!Total,0.16",
                "ad,taps~Tents,5~Stoves,6~!Total,40",
                "ad,taps~!,12~Tents,5~Stoves,7~!Total,12",
                "ad,taps~Tents,5~Stoves,7~!Total,12~!Average,6",
                "ad,taps~Tents,5~Stoves,7~!Total,12~Printed on Monday",
                "state,ad,taps~on,Tents,5~on,Stoves,7~!Total: Listed,--,12~!Total: Account,--,19~!Total: Video,--,0",
                "state,ad,taps~on,Tents,5~on,Stoves,7~!Samtals: Leit,--,5~!Samtals: Allt,--,12~!Samtals: Vefur,--,7",
                "from,to,ad,taps~!2025-01-01,2025-01-31,,12~2025-01-02,2025-01-02,Tents,5~2025-01-03,2025-01-03,Tents,7",
                "ad,taps~Tents,5~Stoves,5~Maps,10~!Total,20",
                "firm,pumps~Shell,5~Total,7~!Total: All,12",
                "ad,taps~Total Gym,5~Stoves,7~!Total,12",
                "id,name~1,Ann~2,Bob~3,Cy",
                "id,name~3,~2,Bob~1,Ann",
                "n,name~1,Ann~2,Bob~3,",
                "id,amount~1,5~2,5~3,10",
                "id,name,amount~1,Ann,5~2,Bob,5~3,,10",
                "name,amount~Ann,5~Bob,5~Cy,10",
                "name,amount~Cy,10~Ann,5~Bob,5",
                "name,amount~Ann,12.50~Bob,7.50~Cy,20.00",
                "name,amount,note~Ann,5,x~Bob,5,y~Cy,10,",
                "name,units,price~Ann,1,4.99~Bob,2,9.98~Cy,3,14.97",
                "name,units,price~Ann,2,9.98~Bob,5,24.95~Cy,7,34.93",
                "day,ad,taps~2025-01-01,Tents,5~2025-01-02,Stoves,5~2025-01-03,,10",
                "day,taps,cost~2025-01-01,21,8.40~2025-01-02,8,3.10~2025-01-03,29,11.50",
                "ad,taps,cost~Week 1,21,8.40~Week 2,8,3.10~Week 3,29,11.50",
                "ad,taps,cost~Tents,21,8.40~Stoves,21,8.40",
                "ad,taps,cost~Tents,21,8.40~Stoves,0,0~Maps,21,8.40",
                "ad,taps~Tents,0~Stoves,0~,0",
                "price,note~9.99,new~9.99,",
                "firm,pumps~Shell,500~BP,900~Total,600",
                "ad,taps~Tents,5~Stoves,7~Total Gym,30",
                "day,group,taps~2025-01-01,Total,5~2025-01-02,Total,7",
                "metric,way,weight~speed,max,1.5~load,min,2.5~cost,sum,2.1",
                "ad,device,taps,cost~Tents,Mobile,21,8.40~Tents,Desk,11,4.45~Maps,Mobile,8,3.10~!Total: Account,,40,15.95~!Total: Account,Mobile,29,11.50~!Total: Account,Desk,11,4.45",
                "ad,device,taps,cost~Tents,Mobile,21,8.40~Tents,Desk,11,4.45~Maps,Mobile,8,3.10~!Samtals,,40,15.95~!Samtals,Mobile,29,11.50~!Samtals,Desk,11,4.45",
                "day,ad,taps~2025-01-01,Tents,21~2025-01-02,Tents,11~2025-01-01,Maps,8~!2025-01-01,Total: Account,29~!2025-01-02,Total: Account,11",
                "day,ad,cost~2025-01-01,Tents,8.40~2025-01-02,Tents,4.45~2025-01-01,Maps,3.10~!2025-01-01,Total,11.50~!2025-01-02,Total,4.45",
                "state,ad,taps,cost~on,Tents,21,8.40~on,Maps,8,3.10~!Search total,-,25,10.00~!Audience total,-,4,1.50~!Deleted items total,-,3,1.00~!Overall total,-,32,12.50",
                "ad,state,taps,cost~Tents,on,21,8.40~Maps,on,8,3.10~!Total - all campaigns,--,40,20.50",
                "ad,state,taps,cost~Tents,on,21,8.40~Maps,on,8,3.10~!Account total,--,40,20.50",
                "ad,state,taps,cost~!Alls: A,--,29,11.50~!Alls: Reikningur,--,29,11.50~!Alls: Leit,--,21,8.40~!Alls: Vefur,--,8,3.10~!Alls: Kort,--,0,0.00~Tents,on,21,8.40~Maps,on,8,3.10",
                "ad;cost~Tents;8,41 zł~Maps;3,12 zł~!Razem;11,53 zł",
                "ad,cost~Tents,841 kr~Maps,312 kr~!Totalt,1153 kr",
                "ad,views,cost~Tents,1'200,1'008.41~Maps,2'310,3.12~!Samtals,3'510,1'011.53",
                "ad,reach,frequency~Tents,900,1.2~Maps,500,1.4~!Total,1200,1.5",
                "ad,budget,kind,cost,views~!,0,0,52.17,1234~Tents,10,Daily,52.17,1234",
                "ad,state,window,reach,cost~!,0,Multiple settings,1200,50.00~Tents,on,click,900,30.00~Maps,on,view,500,20.00",
                "ad,views,cost~Tents,12345,84.37~!전체,12345,84.37",
                "ad,views,cost~Tents,12345,84.37~!All campaigns,12345,84.37",
                "cost,views,campaign name~!52.17,1234,~52.17,1234,Tents",
                "shop,price~Tents,19.99~All Saints,19.99",
                "country,visits~United States,1007~Chad,601~Fiji,252~Peru,103~Oman,44",
                "country,visits,revenue~United States,1000,9100.50~Chad,601,70.10~Fiji,252,31.15~Peru,103,12.00~Oman,44,5.20",
                "id,product,coupon,price~101,Tent,A1,50.10~102,Stove,B7,90.20~103,Summary (book),-,6.99",
                "id,firm,ticker,pumps~1,Shell,SHEL,500~2,BP,BPL,900~3,Total,-,600",
                "name,city,age~Ann,Paris,30~Bob,Rome,40~Suma,,25",
                "page,section,views~Home,main,100~Cart,shop,40~Summary,,20",
                "name,amount~Ann,49.99~Ann,-49.99~Bob,12.34~Cy,12.34",
                "product,units~Floss,5~Brush,7~Colgate Total,30",
                "ad,audience,taps~Tents,All,7~Maps,Men,3~Ropes,Women,4~Lamps,All,9~Socks,Men,2",
                "ad,cost,taps~Tents 2024,8.40,21~!1件の結果,8.40,21",
                "product,grams,price~Red tent,250,19.99~Blue tent,250,19.99",
                "product,units,price~Stove,1442,10.99~All Saints,1722,10.99~Total Wine,307,18.99~Razor,1755,2.99~Razor,148,19.99~Total Wine,1817,22.99",
                "x,y~1,1~1,2~2,3"
            })
    void tellsTotalsFromData(String table) {
        List<String> lines = List.of(table.split("~", -1));

        assertThat(totalsOf(String.join("\n", lines).replace("!", "")))
                .isEqualTo(IntStream.rangeClosed(1, lines.size())
                        .filter(line -> lines.get(line - 1).startsWith("!"))
                        .boxed()
                        .toList());
    }

    @Test
    @Tag("slow")
    void generatedExportsLoseTheirTotalAndNoOtherRow() {
        var random = new Random(1);
        List<String> names = List.of("Tents", "Stoves", "Maps", "Ropes", "Lamps", "Flasks", "Socks", "Kayaks");
        for (int round = 0; round < 1_000; round++) {
            List<String> rows = new ArrayList<>();
            int[] sums = new int[3];
            for (int row = 2 + random.nextInt(round % 100 == 0 ? 1_500 : 6); row > 0; row--) {
                int[] amounts = {1 + random.nextInt(900), random.nextInt(12), random.nextInt(5_000)};
                Arrays.setAll(sums, column -> sums[column] + amounts[column]);
                rows.add(exported(names.get(row % names.size()), amounts));
            }
            String header = "ad,views,taps,cost,rate\n";
            assertThat(totalsOf(header + String.join("\n", rows)))
                    .as("%s", rows)
                    .isEmpty();
            int place = random.nextBoolean() ? 0 : rows.size();
            rows.add(place, exported(random.nextBoolean() ? "" : "Samtals", sums));
            assertThat(totalsOf(header + String.join("\n", rows)))
                    .as("%s", rows)
                    .containsExactly(place + 2);
        }
    }

    @Test
    @Tag("slow")
    void generatedDataWithTheWordsOfTotalsIsNeitherCutNorRefused() {
        var random = new Random(2);
        List<String> products =
                List.of("Floss", "Brush", "Colgate Total", "Total Gym", "All Bran", "Soap", "Comb", "Razor");
        List<String> audiences = List.of("All", "Men", "Women", "Teens");
        for (int round = 0; round < 1_000; round++) {
            String rows = Stream.generate(() -> String.format(
                            Locale.ROOT,
                            "%s,%s,%d,%d,%d.99\n",
                            products.get(random.nextInt(products.size())),
                            audiences.get(random.nextInt(audiences.size())),
                            random.nextInt(4),
                            random.nextInt(200),
                            random.nextInt(30)))
                    .limit(3 + random.nextInt(round % 4 == 0 ? 80 : 10))
                    .collect(joining());
            assertThat(totalsOf("product,audience,returns,units,price\n" + rows))
                    .as(rows)
                    .isEmpty();
        }
    }

    private static String exported(String name, int[] amounts) {
        return String.format(
                Locale.ROOT,
                "%s,%d,%d,%.2f,%.2f%%",
                name,
                amounts[0],
                amounts[1],
                amounts[2] / 100.0,
                100.0 * amounts[1] / amounts[0]);
    }

    @ParameterizedTest
    @CsvSource({"3, true, true", "3, false, false", "60000, true, true", "60000, false, true", "60000, false, false"})
    @Tag("slow")
    void aPipeRefusesATotalUntilItMayLeaveItOut(int rows, boolean atTop, boolean header) {
        PipeProject pipes = PipeProject.onDuckDb(folder);
        pipes.table("ad varchar", "taps integer");
        String keys = header ? "}" : ", header: false}, columns: {ad: {from: 1}, taps: {from: 2}}";
        pipes.pipe("files: {path: landing/*" + keys);
        String total = "," + 7 * rows + "\n";
        String data = IntStream.range(0, rows)
                .mapToObj(row -> "Advert " + row + ",7\n")
                .collect(joining());
        pipes.land("a.csv", (header ? "ad,taps\n" : "") + (atTop ? total + data : data + total));
        String goal = "ingest -Dwarehouse.largeFile=1";

        assertThat(pipes.project().fails(goal))
                .contains("landing/a.csv:" + ((header ? 2 : 1) + (atTop ? 0 : rows)) + ":", "skip_footer");
        pipes.assertLanded("count(*)", "0");
        pipes.pipe("files: {path: landing/*, skip_footer: true" + keys);
        pipes.project().succeeds(goal);

        pipes.assertLanded("count(*), sum(taps)", rows + "|" + 7 * rows);
    }

    @Test
    void subtotalsOfLongGroupsAreRefused() {
        String rows = "Tents,5\n".repeat(2_500);

        assertThatThrownBy(
                        () -> totalsOf("ad,taps\n" + rows + "Web total,12500\n" + rows + "Maps,1\nApp total,12501\n"))
                .hasMessageContainingAll("a.csv:2502", "subtotals");
    }

    @Test
    void totalsOfEachDayAreLeftOutUnlessTheyAreTooMany() {
        IntFunction<String> export =
                days -> "ad,state,taps\n" + "Tents,on,5\n".repeat(50) + "Total: Account,--,5\n".repeat(days);

        assertThat(totalsOf(export.apply(300))).hasSize(300).startsWith(52);
        assertThatThrownBy(() -> totalsOf(export.apply(1_200))).hasMessageContaining("too many");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 400})
    void aPipeFindsItsHeaderBelowAnyNumberOfDetails(int filters) {
        PipeProject pipes = PipeProject.onDuckDb(folder);
        pipes.table("site varchar");
        pipes.pipe("files: {path: landing/*}");
        pipes.land(
                "a.csv",
                "Reach, by site\n\n" + "Site;Is:news\n".repeat(filters) + "Fields\nSite;Day;Taps\nnews;2025-01-01;4\n");

        pipes.ingest();

        pipes.assertLanded("site", "news");
    }

    @Test
    void rowsAboveASecondHeaderAreNotTakenForDetails() {
        PipeProject pipes = PipeProject.onDuckDb(folder);
        pipes.table("id integer", "v varchar", "w varchar");
        pipes.pipe("files: {path: landing/*}");
        pipes.land("a.csv", "id,v\n1,a\nid,v,w\n2,b,c\n");

        assertThat(pipes.refusal()).contains("landing/a.csv:3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            4 | subtotals           | ad,taps~Tents,5~Maps,7~Search total,12~Ropes,3~Video total,3~Grand Total,15
            4 | subtotals           | ad,group,taps~Tents,a,21~Tents,b,11~Tents Total,,32~Maps,c,8~Maps,d,3~Maps Total,,11
            3 | subtotals           | ad,age,cost~,,60.00~Tents,All,40.10~Tents,young,30.10~Tents,old,10.00~Maps,All,19.90~Maps,young,12.40~Maps,old,7.50
            2 | may be a total or data | ad,reach,frequency~,1200,1.5~Tents,900,1.2~Maps,500,1.4
            4 | may be a total or data | name,city,age~Ann,Paris,30~Bob,Rome,40~Suma,,75
            4 | may be a total or data | product,units~Brush,17~Rope,12~Total Gym,29
            4 | may be a total or data | product,note,units~Soap,ok,2~Lamp,ok,5~Total Wine,,7
            5 | may be a total or data | product,units~Brush,173~Rope,122~Lamp,36~Tent,331
            4 | may be a total or data | product,note,units,price~Soap,ok,2,1.99~Lamp,ok,5,3.99~Colgate Total,,9,8.99
            3 | may be a total or data | ad,views,cost~Tents,12345,84.37~Samtals,12345,84.37
            3 | may be a total or data | product,note,units~Lamp,ok,9~Lamp,,9
            4 | may be a total or data | ad,taps,cost~Tents,21,8.40~Maps,8,3.10~Account total,40,20.50
            """)
    void whatCannotBeLeftOutOrToldFromDataIsRefused(int line, String cause, String table) {
        assertThatThrownBy(() -> totalsOf(table.replace('~', '\n')))
                .hasMessageContainingAll("a.csv:" + line, cause, "skip_footer");
    }
}
