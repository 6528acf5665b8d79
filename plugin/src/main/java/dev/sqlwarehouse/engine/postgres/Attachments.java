package dev.sqlwarehouse.engine.postgres;

import dev.sqlwarehouse.engine.RelationKind;
import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.sql.Relation;
import java.util.List;

/** Reads what hangs on a relation, and would be lost or left behind if another took its name. */
record Attachments(Session session, Relation relation) {
    private static final String READERS = """
            select r.ev_class from pg_depend d join pg_rewrite r on r.oid = d.objid
            where d.classid = 'pg_rewrite'::regclass and d.refclassid = 'pg_class'::regclass
              and d.refobjid = ?::regclass and r.ev_class <> d.refobjid""";

    /** A view that reads the relation. Its definition names the relation as it is called now. */
    record DependentView(Relation name, String options, String definition) {
        String create(String verb, String as) {
            return verb + " view " + as + options + " as " + definition;
        }
    }

    /** {@code definition} follows the table's name in CREATE INDEX, or the constraint's name in ADD CONSTRAINT. */
    record Index(String name, Kind kind, String definition) {
        enum Kind {
            INDEX,
            UNIQUE_INDEX,
            INDEXED_CONSTRAINT,
            CONSTRAINT
        }
    }

    /** What only the same table can keep. */
    enum Tie {
        NONE,
        /** Triggers, policies, publications, partitions, materialized views, functions, or views of other roles. */
        PINNED,
        REFERENCED_BY_FOREIGN_KEY
    }

    Tie tie() {
        return Tie.valueOf(ask("""
                select case
                  when exists (select 1 from pg_constraint where confrelid = c.oid and conrelid <> c.oid) then 'REFERENCED_BY_FOREIGN_KEY'
                  when c.relkind = 'p' or c.relispartition or c.relhassubclass or c.relrowsecurity or exists (
                    select 1 from pg_depend d
                      left join pg_rewrite r on d.classid = 'pg_rewrite'::regclass and r.oid = d.objid
                      left join pg_class v on v.oid = r.ev_class
                      left join pg_trigger t on d.classid = 'pg_trigger'::regclass and t.oid = d.objid
                    where d.refclassid = 'pg_class'::regclass and d.refobjid = c.oid and (
                      d.classid in ('pg_policy'::regclass, 'pg_publication_rel'::regclass, 'pg_proc'::regclass)
                      or not t.tgisinternal or v.relkind <> 'v' or not pg_has_role(v.relowner, 'usage'))) then 'PINNED'
                  else 'NONE' end
                from pg_class c where c.oid = ?::regclass""").get(0).text(0));
    }

    List<DependentView> views() {
        return ask("""
                select n.nspname::text, v.relname::text, coalesce(' with (' || array_to_string(v.reloptions, ', ') || ')', ''),
                  pg_get_viewdef(v.oid)
                from pg_class v join pg_namespace n on n.oid = v.relnamespace
                where v.relkind = 'v' and v.oid in (%READERS) order by v.oid""".replace("%READERS", READERS)).stream()
                .map(row -> new DependentView(new Relation(row.text(0), row.text(1)), row.text(2), row.text(3)))
                .toList();
    }

    /** Locks the views that read the relation, latest first, and not the tables under them as LOCK would. */
    void lockViews() {
        ask("""
                select format('alter view %s owner to %s', v.oid::regclass, v.relowner::regrole) from pg_class v
                where v.relkind = 'v' and v.oid in (%READERS) order by v.oid desc""".replace("%READERS", READERS)).forEach(row -> session.execute(row.text(0)));
    }

    List<Index> indexes() {
        return ask("""
                with t as (select ?::regclass as oid)
                select i.relname::text, case when x.indisunique then 'UNIQUE_INDEX' else 'INDEX' end,
                  substring(pg_get_indexdef(i.oid) from ' USING .*')
                from t join pg_index x on x.indrelid = t.oid join pg_class i on i.oid = x.indexrelid
                where not exists (select 1 from pg_constraint k where k.conindid = i.oid and k.conrelid = t.oid)
                union all
                select k.conname::text, case when k.contype in ('p', 'u', 'x') then 'INDEXED_CONSTRAINT' else 'CONSTRAINT' end,
                  pg_get_constraintdef(k.oid)
                from t join pg_constraint k on k.conrelid = t.oid
                where k.contype in ('p', 'u', 'x', 'c', 'f') and k.confrelid <> t.oid""").stream()
                .map(row -> new Index(row.text(0), Index.Kind.valueOf(row.text(1)), row.text(2)))
                .toList();
    }

    /** The statements that give {@code heir} this relation's owner, grants and comments. */
    List<String> bequest(Relation heir, RelationKind kind) {
        return session
                .lookUp("""
                        with pair as (select ?::regclass as old, ?::regclass as heir, ?::text as kind),
                        parts as (
                          select 0 as number, null::name as name, c.relacl as acl from pair join pg_class c on c.oid = pair.old
                          union all
                          select o.attnum, o.attname, o.attacl from pair
                            join pg_attribute o on o.attrelid = pair.old and o.attnum > 0 and not o.attisdropped
                            join pg_attribute h on h.attrelid = pair.heir and h.attname = o.attname)
                        select format('grant %s %s on %s to %s %s', g.privilege_type, '(' || quote_ident(name) || ')', heir,
                            case when g.grantee = 0 then 'public' else g.grantee::regrole::text end,
                            case when g.is_grantable then 'with grant option' end)
                        from pair join pg_class c on c.oid = pair.old, parts, aclexplode(acl) g where g.grantee <> c.relowner
                        union all
                        select format('comment on %s %s%s is %L', case when number = 0 then kind else 'column' end, heir,
                            '.' || quote_ident(name), d.description)
                        from pair, parts, pg_description d
                        where d.classoid = 'pg_class'::regclass and d.objoid = pair.old and d.objsubid = number
                        union all
                        select format('alter table %s owner to %s', heir, o.relowner::regrole)
                        from pair join pg_class o on o.oid = pair.old join pg_class h on h.oid = pair.heir
                        where o.relowner <> h.relowner""", session.dialect().name(relation), session.dialect().name(heir), kind.toString())
                .stream()
                .map(row -> row.text(0))
                .toList();
    }

    private List<Row> ask(String query) {
        return session.lookUp(query, session.dialect().name(relation));
    }
}
