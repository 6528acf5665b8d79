package dev.sqlwarehouse.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlwarehouse.ingest.seed.SeedTable;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SeedLayoutTest extends SeedFixture {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,name\n1,a\n2,b",
                "\uFEFFid,name\r\n1,a\r\n2,b\r\n",
                "id,name\r1,a\r2,b\r",
                "id;name\n1;a\n\n2;b\n;\n",
                "id\tname\n1\ta\n2\tb\n",
                "id|name\n1|a\n2|b\n",
                "sep=;\r\nid;name\r\n1;a\r\n2;b\r\n",
                "\uFEFFsep=^\nid^name\n1^a\n2^b\n",
                "\n,\nid,name\n1,a\n   \n2,b\n,,,\n\"\",\"\"\n",
                "\"id\";\"name\"\n\"1\";\"a\"\n\"2\";\"b\"\n",
                " id ,name\u00a0\n1,a\n2,b\n",
                "id, name\n1, a\n2, \"b\"\n",
                "id,name,,\n1,a,,\n2,b,,\n",
                "id,name,\n1,a\n2,b,\n",
                "id,name\n1,a,\n2,b,\n"
            })
    void readsTheSameTableHoweverItWasSaved(String content) {
        SeedTable table = read(content);

        assertThat(lines(table)).containsExactly("id integer, name varchar", "1|a", "2|b");
        assertThat(table.rowCount()).isEqualTo(2);
        assertThat(table.notes()).allMatch(note -> note.contains("skip_blank_rows"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Report\n",
                "Report;;\n;;\n",
                "Report, first quarter, 2024\n\n",
                "# Exported: 2024-01-01\n# Source: shop\n# By: me\n# For: you\n",
                "Report;;\nExported;2024-01-01;\n",
                "Account;Acme\nCurrency;EUR\nRegion;North\n\n",
                "Account;Acme;\n;;\n",
                "Keys;;Values\n",
                "```csv\n"
            })
    void skipsATitleAndSaysSo(String title) {
        SeedTable table = read(title + "id;name;n\n1;a;5\n2;b;6\n");

        assertThat(lines(table)).containsExactly("id integer, name varchar, n integer", "1|a|5", "2|b|6");
        assertThat(table.notes()).singleElement().asString().contains("skipped the title on line");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Countries,\n", "Countries\n\n", "# Countries\n", "Countries,\nAs agreed,\n"})
    void skipsATitleAboveATableOfText(String title) {
        assertThat(load(title + "code,name\nCN,China\n")).containsExactly("code varchar, name varchar", "CN|China");
    }

    @Test
    void skipsATitleAboveYearsAsNames() {
        assertThat(load("Sales,,\n,,\nland,2023,2024\nCN,1,2\n"))
                .containsExactly("land varchar, 2023 integer, 2024 integer", "CN|1|2");
    }

    @Test
    void asksWhetherALoneFirstLineIsATitleOrTheHeader() {
        String content = "name\nSmith, John\nDoe, Jane\n";
        assertRefused(content, "seeds/c.csv:1", "skip_rows: 1", "delimiter");

        delimiter = Optional.of(';');
        assertThat(load(content)).containsExactly("name varchar", "Smith, John", "Doe, Jane");
    }

    @Test
    void skipRowsCountsLinesAndIsObeyed() {
        skipRows = OptionalInt.of(3);

        assertThat(load("\"Q1\" report\r\n\r\na,b\r\nid,v\r\n1,x\r\n")).containsExactly("id integer, v varchar", "1|x");
        assertRefused("a\nb\nc\nid,v\n1,x\n2\n", "seeds/c.csv:6");
        assertRefused("id\n1\n", "lower skip_rows");
    }

    @Test
    void picksTheDelimiterThatSplitsEveryRow() {
        assertThat(load("id;price\n1;1,5\n2;2,5\n")).contains("1|1.5");
        assertThat(load("id,tags\n1,a;b;c\n2,d;e;f\n")).contains("1|a;b;c");
        assertThat(load("a, b\tc\nx, y\tz\n")).contains("x, y|z");
        assertRefused("name;price, net\na;1,5\n", "seeds/c.csv:1", "set delimiter");
    }

    @Test
    void readsOneColumn() {
        assertThat(load("tag\na;b\nc\n\"d,e\"\n\"\"\n")).containsExactly("tag varchar", "a;b", "c", "d,e", "");
        assertThat(read("n\n1\n\n2\n").notes())
                .singleElement()
                .asString()
                .contains("1 blank row (line 3)", "skip_blank_rows");

        decimalSeparator = Optional.of(',');
        assertThat(load("n\n1,5\n2,5\n")).containsExactly("n decimal(2,1)", "1.5", "2.5");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(2 rows)\n",
                "\nSource: the shop\nPrinted on Monday\n",
                ",,\nSource: the shop,,\n",
                "Total,,11\n",
                "\nTotal,,11\n# end of report\n",
                "```\n"
            })
    void skipsAFooterAndSaysSo(String footer) {
        for (String key : new String[] {"", "k"}) {
            SeedTable table = read("id,name,n\n" + key + "1,a,5\n" + key + "2,b,6\n" + footer);

            assertThat(lines(table)).endsWith(key + "1|a|5", key + "2|b|6");
            assertThat(table.notes()).first().asString().contains("skipped", "from line", "skip_footer");
        }
    }

    @Test
    void keepsLastRowsThatOnlyResembleAFooter() {
        assertThat(load("firm,n\nShell,5\nBP,6\nTotal,7\n")).endsWith("Total|7");
        assertThat(load("id,v\n1,a\n2,\n3,\n")).endsWith("1|a", "2|NULL", "3|NULL");
        assertThat(load("city,n\nParis,1\nNew York,\n")).endsWith("New York|NULL");
        assertThat(load("k,n\na,1\nb,2\nTotal,3\nc,4\n")).endsWith("Total|3", "c|4");
    }

    @Test
    void asksAboutATotalWhoseFirstColumnIsDeclaredText() {
        columnTypes.put("k", "varchar");
        assertRefused("k,n\na,1\nb,2\nTotal,3\n", "seeds/c.csv:4", "skip_footer");
    }

    @Test
    void skipsTotalsThatSaySoAndAsksAboutOthers() {
        assertThat(load("ad,state,n\nTents,on,5\nMaps,on,7\n--,Total: Listed,12\n--,Total: Account,30\n"))
                .endsWith("Maps|on|7");
        assertRefused("ad,n\n,12\nTents,5\nMaps,7\n", "seeds/c.csv:2", "totals the other rows", "skip_footer");
    }

    @Test
    void neverTakesAnExportsDetailsForItsTable() {
        String details = "Reach\n\nMade,Monday\nAccount,12\n" + "Site,Is:news\n".repeat(6) + "\nFields\n";
        assertRefused(details + "Site,Day,Taps\nnews,2025-01-01,4\nGrand Total:,---,4\n", "skip_rows");
    }

    @Test
    void refusesRaggedRowsByLine() {
        assertRefused("id,v\n1,a\n2,b\n3,c,extra\n4,d\n", "seeds/c.csv:4", "3 fields", "quotes");
        assertRefused("id,v\n1,\"a\nb\"\n2\n", "seeds/c.csv:4", "1 field,");
        assertRefused("k,v\na,1\nb\n", "seeds/c.csv:3");
        assertRefused("id,v\n1,a,x\n2,b,y\n", "seeds/c.csv:2");
        assertRefused("id;v\n1\n2\n", "seeds/c.csv:2");
        assertRefused("id,v,w\n1,a,b\n\nx,c\n", "seeds/c.csv:4");
    }

    @Test
    void refusesAValueThatAnUnquotedCommaShifted() {
        assertRefused("id,name,note\n1,Doe,\n2,Smith, John,\n", "seeds/c.csv:3");
        assertRefused("id,name,note\n1,Smith, John,\n2,Doe,\n3,Roe,\n", "seeds/c.csv:2");
    }

    @Test
    void neverTakesTheHeaderForATitleBecauseRowsAreWider() {
        assertRefused("name,v\nx,y,z\np,q,r\n", "seeds/c.csv:1", "skip_rows");
    }

    @Test
    void namesBlankAndRepeatedHeaders() {
        SeedTable table = read(",id,ID,id_2,,\"two\nlines\"\n0,1,2,3,,4\n");

        assertThat(lines(table))
                .containsExactly(
                        "column_1 integer, id integer, ID_3 integer, id_2 integer, two lines integer", "0|1|2|3|4");
        assertThat(table.notes()).hasSize(2);
        assertThat(load(",a\n0,x\n1,y\n")).containsExactly("column_1 integer, a varchar", "0|x", "1|y");
    }

    @Test
    void asksAboutAHeaderThatLooksLikeData() {
        assertRefused("1,a\n2,b\n", "seeds/c.csv:1", "skip_rows: 0");
        skipRows = OptionalInt.of(0);
        assertThat(load("1,a\n2,b\n")).containsExactly("1 integer, a varchar", "2|b");
    }

    @Test
    void refusesARepeatedHeaderAndALastRowThatMayBeData() {
        assertRefused("code,name\nNO,Norway\n\uFEFFcode,name\nSE,Sweden\n", "seeds/c.csv:3", "repeats the header");
        assertRefused("zip,town\n10115,Berlin\n75001,Paris\nSW1A 1AA,\n", "seeds/c.csv:4", "skip_footer");
    }

    @Test
    void readsAHeaderAloneAsAnEmptyTable() {
        assertThat(load("id;name\n")).containsExactly("id varchar, name varchar");
        assertRefused("", "seeds/c.csv:1", "empty");
        assertRefused("\uFEFF\r\n,,\r\n", "empty");
    }
}
