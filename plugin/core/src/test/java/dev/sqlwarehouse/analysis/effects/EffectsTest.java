package dev.sqlwarehouse.analysis.effects;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EffectsTest {
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
        select update, a as delete from t for update                       => ~~
        with c(a, b) as (select 1, 2) select cast(a as decimal(9, 2)) from c => ~~
        unpivot t on a, b into name k value v                              => ~~
        update /* x */ only "S"."M" set n = 1                              => WRITES s.m
        with gone as (delete from raw.t returning *) insert into m (a) select a from gone => WRITES raw.t, WRITES m
        insert or replace into s.m values (1) on conflict (id) do update set n = 2 => WRITES s.m
        merge into s.m t using u on true when matched then update set n = 1 when not matched then insert (n) values (1) => WRITES s.m
        update s.m set mail = raw.hide(mail)                               => WRITES s.m, UNKNOWN raw.hide
        select set_config('timezone', 'UTC', false)                        => SETS
        call p()                                                           => UNKNOWN
        do $$ begin delete from m; end $$                                  => UNKNOWN
        execute prepared                                                   => UNKNOWN
        set local time zone 'UTC'; set work_mem = '1GB'; end               => SETS_LOCALLY, TUNES, ENDS_TRANSACTION
        rollback to savepoint a                                            => ~~
        truncate table s.a, b                                              => WRITES s.a, WRITES b
        copy s.m (a) from 'x.csv'; copy (select 1) to 'y.csv'              => WRITES s.m, EXPORTS
        alter table orders add foreign key (id) references s.m (id)        => ANNOTATES s.m, ANNOTATES orders
        alter table s.m alter n type bigint, owner to someone              => WRITES s.m, ANNOTATES s.m
        alter table s.m rename to n                                        => WRITES s.m, WRITES s.n
        alter table p attach partition s.m default                         => WRITES s.m, WRITES p
        alter publication feed add table s.m                               => ADMINISTERS
        create table audit_log (like s.m)                                  => WRITES audit_log
        create unique index if not exists i on s.m using btree (lower(a))  => ANNOTATES s.m
        create or replace temp macro twice(x) as x * 2                     => DEFINES_TEMPORARY twice
        create function s.f() returns int begin atomic select 1; end       => DEFINES s.f
        create trigger g before insert on s.m execute function f()         => UNKNOWN, ANNOTATES s.m
        grant select, update (a) on s.m, s.n to reporter                   => ANNOTATES s.m, ANNOTATES s.n
        grant select on all tables in schema s to reporter                 => ANNOTATES s
        comment on column s.m.n is 'delete from raw.t'                     => ANNOTATES s.m
        """)
    void eachStatementHasItsEffects(String sql, String expected) {
        assertThat(Effects.of(sql)
                        .all()
                        .map(effect -> (effect.kind() + " " + effect.object()).strip())
                        .collect(joining(", ")))
                .isEqualTo(expected);
    }
}
