package dev.sqlwarehouse.run.templates;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfinementTest {
    private final SessionConfinement sandbox =
            new SessionConfinement(Set.of("pr", "pr_marts"), view -> view.name().equals("over_raw"), "encode"::equals);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "update \"pr\".\"m\" set n = (select max(n) from analytics.m) -- a remark",
                "insert into shop.pr_marts.m (a, b) select a, coalesce(b, 0) from raw.t; analyze pr.m",
                "merge into pr.m t using raw.t s on s.id = t.id when matched then update set n = 1 when not matched then insert (id) values (s.id)",
                "create index if not exists by_day on pr.m (day)",
                "create table pr.copy as select * from analytics.m",
                "create temporary table scratch as select 1; insert into scratch values (2)",
                "update pr.m set mail = encode(sha256(mail), 'hex')",
                "drop view pr.over_raw",
                "grant select, update on pr.m to reporter",
                "grant usage on schema pr to reporter",
                "comment on column pr.m.n is 'delete from raw.t'",
                "set time zone 'Asia/Tokyo'"
            })
    void aStatementThatStaysInsideIsLetThrough(String sql) {
        assertThat(sandbox.holds(sql)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "insert into audit.log select * from pr.m",
                "insert into log values (1)",
                "update pr.over_raw set done = true",
                "create temp view near as select * from raw.t; delete from near",
                "analyze pr.m; delete from analytics.m",
                "with gone as (delete from raw.t returning *) insert into pr.m select * from gone",
                "select * into audit.copy from pr.m",
                "select audit.note('x')",
                "select notify_finance()",
                "truncate pr.m, log",
                "alter table pr.m set schema analytics",
                "alter table pr.m inherit analytics.m",
                "alter table pr.m inherit m",
                "alter table pr.m add foreign key (id) references users",
                "create table pr.part partition of events default",
                "grant usage on schema pr, analytics to reporter",
                "create macro twice(x) as x * 2",
                "call refresh_all()",
                "do $$ begin delete from raw.t; end $$",
                "copy pr.m to 'export.csv'",
                "vacuum"
            })
    void anyOtherIsNot(String sql) {
        assertThat(sandbox.holds(sql)).isFalse();
        assertThat(new SessionConfinement(Set.of(), view -> true, name -> false).holds(sql))
                .isTrue();
    }
}
