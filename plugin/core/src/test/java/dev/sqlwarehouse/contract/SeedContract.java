package dev.sqlwarehouse.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Seeds reach the engine unchanged. */
interface SeedContract extends OnEngine {
    @Test
    default void everyInferredTypeKeepsItsValues() {
        project().write("seeds/c.csv", """
                zip,small,big,price,flag,day,seen,zoned,Odd Name
                007,1,3000000000,1234567890123456.78,true,2024-02-29,2024-02-29 08:00:00.123456,2024-01-01T08:00:00+08:00,"抖音, ""it's"" \\N
                \\."
                +49,,,,,,,,""
                """);

        succeeds("seed");

        assertRows(
                "select * from analytics.c",
                "007|1|3000000000|1234567890123456.78|true|2024-02-29|2024-02-29 08:00:00.123456|2024-01-01 00:00:00+00:00|抖音, \"it's\" \\N\n\\.",
                "+49|NULL|NULL|NULL|NULL|NULL|NULL|NULL|");
    }

    @Test
    default void seedReplacesItsColumnsAndABadFileChangesNothing() {
        project().write("seeds/c.csv", "a,b\n1,2\n");
        succeeds("seed");
        project().write("seeds/c.csv", "b,id\n1.5,0f8fad5b-d9cb-469f-a165-70867728950e\n");
        project().write("seeds/c.yml", "seeds: [{name: c, config: {column_types: {b: double, id: uuid}}}]");
        succeeds("seed");

        project().write("seeds/c.csv", "b,id\n2,not a uuid\n");
        assertThat(fails("seed")).contains("seeds/c.csv", "not a uuid");

        assertRows("select * from analytics.c", "1.5|0f8fad5b-d9cb-469f-a165-70867728950e");
        assertNoScratch();
    }

    @Test
    default void largeSeedArrivesWhole() {
        project()
                .write(
                        "seeds/c.csv",
                        IntStream.rangeClosed(1, 30_000)
                                .mapToObj(id -> id + ",a text of some forty characters in length\n")
                                .collect(joining("", "id,v\n", "")));

        assertThat(succeeds("seed")).contains("30,000 rows");
        assertRows("select count(distinct id), sum(id) from analytics.c", "30000|450015000");
    }

    @Test
    @Variant
    default void aLargeSeedHasTheValuesThatASmallOneWould() {
        String header = "id,note,amount,seen\n";
        String odd = "1,\"a \"\"b\"\", \r\nc\",-0.50,2024-02-29T08:00:00.5+02:00\n2,\"\",,\n3,\\N,1.25,\n4,"
                + "x".repeat(300_000) + ",2,\n";
        project().write("seeds/small.csv", header + odd);
        project().write("seeds/large.csv", header + odd + "9,z,1,\n".repeat(5000));
        succeeds("seed");
        assertRows("select count(*) from analytics.large", "5004");
        assertRows(
                "select count(*) from (select * from analytics.small intersect select * from analytics.large) as t",
                "4");
    }
}
