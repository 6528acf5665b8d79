package dev.sqlwarehouse.engine.postgres;

import static java.util.stream.Collectors.groupingBy;

import dev.sqlwarehouse.engine.Row;
import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.catalog.Attachment;
import dev.sqlwarehouse.engine.catalog.RelationKind;
import dev.sqlwarehouse.sql.Relation;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads what hangs on a relation, and would be lost or left behind if another took its name. */
record Attachments(Session session, Relation relation) {
    private static final String READERS = """
            select r.ev_class from pg_depend d join pg_rewrite r on r.oid = d.objid
            where d.classid = 'pg_rewrite'::regclass and d.refclassid = 'pg_class'::regclass
              and d.refobjid = ?::regclass and r.ev_class <> d.refobjid""";

    /** Represents a view that reads the relation. Its definition names the relation as it is called now. */
    record DependentView(Relation name, String options, String definition) {
        String create(String verb, String as, String query) {
            return verb + " view " + as + options + " as " + query;
        }
    }

    /** {@code definition} follows the table's name in CREATE INDEX, or the constraint's name in ADD CONSTRAINT. */
    record Index(String name, Kind kind, String definition) {
        Attachment attachment() {
            return (kind == Kind.INDEX || kind == Kind.UNIQUE_INDEX
                            ? Attachment.Kind.INDEX
                            : Attachment.Kind.CONSTRAINT)
                    .named(name);
        }

        enum Kind {
            INDEX,
            UNIQUE_INDEX,
            INDEXED_CONSTRAINT,
            CONSTRAINT
        }
    }

    /** A key also counts if it refers to a table of which this is a partition, or to one of its own partitions. */
    boolean isReferencedByForeignKey() {
        return !ask("""
            with t as (select ?::regclass as oid), own as (select oid from t union select relid from t, pg_partition_tree(t.oid))
            select 1 from pg_constraint where confrelid in (select oid from own) and conrelid not in (select oid from own)""").isEmpty();
    }

    /** Returns whatever depends on the relation or its row type, but for the indexes, constraints and views that a swap makes again. */
    List<String> dependents() {
        return texts("""
            with t as (select c.*, y.typarray from pg_class c join pg_type y on y.oid = c.reltype where c.oid = ?::regclass)
            select pg_describe_object(d.classid, d.objid, d.objsubid)
            from t join pg_depend d on d.refclassid = 'pg_class'::regclass and d.refobjid = t.oid and d.deptype <> 'i'
            left join pg_rewrite r on d.classid = 'pg_rewrite'::regclass and r.oid = d.objid
            left join pg_class v on v.oid = r.ev_class
            left join pg_class i on d.classid = 'pg_class'::regclass and i.oid = d.objid
            left join pg_constraint k on d.classid = 'pg_constraint'::regclass and k.oid = d.objid
            where not coalesce(
                (v.relkind = 'v' and r.rulename = '_RETURN' and pg_has_role(v.relowner, 'usage')) or i.relkind = 'i'
                or (k.conrelid = t.oid and k.confrelid <> t.oid and k.contype in ('p', 'u', 'x', 'c', 'f', 'n')), false)
            union select pg_describe_object(d.classid, d.objid, d.objsubid)
            from t join pg_depend d on d.refclassid = 'pg_type'::regclass and d.refobjid in (t.reltype, t.typarray) and d.deptype <> 'i'
            union select 'row security' from t where relrowsecurity or relforcerowsecurity
            union select 'its parent ' || inhparent::regclass from t join pg_inherits on inhrelid = t.oid""");
    }

    /** Under repeatable read the catalog shows what hung on the relation when the transaction began. */
    boolean mayBeOutOfDate() {
        return !session.lookUp("select 1 where current_setting('transaction_isolation') <> 'read committed'")
                .isEmpty();
    }

    /** Fails as a conflict if another transaction has changed a view on it, which this one would then define again as it was. */
    void refuseOutdatedViews() {
        texts("""
            select ev_class::regclass::text from pg_rewrite where ev_class in (%READERS) and case when xmax::text <> '0'
                then pg_xact_status((pg_current_xact_id()::text::bigint - age(xmax))::text::xid8) = 'committed' end""".replace("%READERS", READERS)).forEach(view -> {
            throw new OutdatedView(view);
        });
    }

    /** Says that the whole transaction must begin again, and not just the wait for a lock. */
    static final class OutdatedView extends RuntimeException {
        private static final long serialVersionUID = 1L;

        OutdatedView(String view) {
            super("the view " + view + " was changed meanwhile");
        }
    }

    /** Returns whether the table has a setting that {@link #copyStatements} does not copy. */
    boolean hasSettingsOfItsOwn() {
        return !ask("""
            select 1 from pg_class c join pg_namespace n on n.oid = c.relnamespace
            where c.oid = ?::regclass and (
                c.relkind = 'p' or c.relpersistence <> 'p' or c.reltablespace <> 0 or c.relreplident = 'i'
                or c.relam <> (select oid from pg_am where amname = current_setting('default_table_access_method'))
                or exists (select 1 from pg_class toast where toast.oid = c.reltoastrelid and toast.reloptions is not null)
                or exists (select 1 from pg_seclabel where classoid = 'pg_class'::regclass and objoid = c.oid)
                or exists (select 1 from pg_depend where classid = 'pg_class'::regclass and objid = c.oid and deptype = 'e')
                or exists (select 1 from pg_constraint k where k.conrelid = c.oid and obj_description(k.oid, 'pg_constraint') is not null)
                or exists (
                    select 1 from pg_attribute a join pg_type y on y.oid = a.atttypid
                    where a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped and (a.attstattarget >= 0
                        or a.attoptions is not null or a.attstorage <> y.typstorage or a.attcompression <> '' or a.attidentity <> ''))
                or exists (
                    select 1 from pg_index x join pg_class i on i.oid = x.indexrelid
                    where x.indrelid = c.oid and (x.indisclustered or i.reltablespace <> 0 or obj_description(i.oid, 'pg_class') is not null))
                or (exists (select 1 from pg_publication)
                    and (c.relreplident = 'f' or exists (select 1 from pg_index where indrelid = c.oid and indisprimary))
                    and exists (select 1 from pg_publication_tables p where p.schemaname = n.nspname and p.tablename = c.relname)))""").isEmpty();
    }

    /** Returns the statement that takes each attachment off, by its kind and name, in an order in which they can go. */
    Map<Attachment, String> dropStatements() {
        Map<Attachment, String> statements = new LinkedHashMap<>();
        ask("""
            with t as (select to_regclass(?) as oid)
            select 1, 'trigger ' || tgname, format('drop trigger %I on %s', tgname, t.oid) from t join pg_trigger on tgrelid = t.oid where not tgisinternal
            union all select 1, 'policy ' || polname, format('drop policy %I on %s', polname, t.oid) from t join pg_policy on polrelid = t.oid
            union all select 1, 'rule ' || rulename, format('drop rule %I on %s', rulename, t.oid) from t join pg_rewrite on ev_class = t.oid where rulename <> '_RETURN'
            union all select 1, 'statistics ' || stxname, format('drop statistics %s.%I', stxnamespace::regnamespace, stxname) from t join pg_statistic_ext on stxrelid = t.oid
            union all select case when contype = 'f' then 1 else 2 end, 'constraint ' || conname, format('alter table %s drop constraint %I', t.oid, conname)
                from t join pg_constraint on conrelid = t.oid where contype in ('p', 'u', 'x', 'c', 'f')
            union all select 3, 'index ' || i.relname, 'drop index ' || i.oid::regclass from t join pg_index on indrelid = t.oid join pg_class i on i.oid = indexrelid
                where not exists (select 1 from pg_constraint k where k.conindid = i.oid and k.conrelid = t.oid)
            union all select 4, 'not null ' || attname, format('alter table %s alter %I drop not null', t.oid, attname)
                from t join pg_attribute on attrelid = t.oid where attnum > 0 and attnotnull and not attisdropped
            order by 1""").forEach(row -> statements.put(Attachment.parse(row.text(1)), row.text(2)));
        return statements;
    }

    /** Takes these attachments off. */
    void drop(Set<Attachment> attachments) {
        if (!attachments.isEmpty()) {
            dropStatements().entrySet().stream()
                    .filter(own -> attachments.contains(own.getKey()))
                    .forEach(own -> session.execute(own.getValue()));
        }
    }

    /**
     * Returns, for each NOT NULL column, the clause of ALTER TABLE that makes it so. From PostgreSQL 18 on, that has a name and
     * may be NOT VALID.
     */
    Map<String, String> notNullClauses() {
        Map<String, String> clauses = new LinkedHashMap<>();
        ask("""
        select attname::text, coalesce(
            (select format('add constraint %I %s', conname, pg_get_constraintdef(k.oid)) from pg_constraint k
             where conrelid = attrelid and contype = 'n' and conkey = array[attnum]),
            format('alter %I set not null', attname))
        from pg_attribute where attrelid = ?::regclass and attnum > 0 and attnotnull and not attisdropped""").forEach(row -> clauses.put(row.text(0), row.text(1)));
        return clauses;
    }

    /** Returns the columns that would lose something other than a view or a comment if they were dropped and added again. */
    List<String> columnsWithAttachments() {
        return texts("""
        select attname::text from pg_attribute a join pg_class c on c.oid = attrelid join pg_type y on y.oid = atttypid
        where attrelid = ?::regclass and attnum > 0 and not attisdropped and (
            attnotnull or attacl is not null or attoptions is not null or attstattarget >= 0 or attstorage <> typstorage or attcompression <> ''
            or attinhcount > 0 or c.relkind = 'p' or exists (
                select 1 from pg_depend d
                left join pg_rewrite r on d.classid = 'pg_rewrite'::regclass and r.oid = d.objid left join pg_class v on v.oid = r.ev_class
                where d.refclassid = 'pg_class'::regclass and d.refobjid = attrelid and d.refobjsubid = attnum and v.relkind is distinct from 'v'))""");
    }

    /** Returns the statements that give these columns their comments. */
    List<String> commentsOn(List<String> columns) {
        return columns.isEmpty()
                ? List.of()
                : ask("""
        select attname::text, format('comment on column %s.%I is %L', attrelid::regclass, attname, col_description(attrelid, attnum))
        from pg_attribute where attrelid = ?::regclass and col_description(attrelid, attnum) is not null and attnum > 0""").stream()
                        .filter(row -> columns.contains(row.text(0)))
                        .map(row -> row.text(1))
                        .toList();
    }

    /** Returns a WITH clause, or nothing. */
    String options() {
        return texts(
                        "select coalesce(' with (' || array_to_string(reloptions, ', ') || ')', '') from pg_class where oid = ?::regclass")
                .get(0);
    }

    /** Returns the statements that give a view's triggers, rules and defaults to whichever view has its name. */
    List<String> viewBehaviour() {
        return texts("""
            with t as (select ?::regclass as oid)
            select pg_get_triggerdef(g.oid) from t join pg_trigger g on tgrelid = t.oid
            union all select pg_get_ruledef(r.oid) from t join pg_rewrite r on ev_class = t.oid where rulename <> '_RETURN'
            union all select format('alter view %s alter %I set default %s', t.oid, attname, pg_get_expr(adbin, adrelid))
            from t join pg_attrdef on adrelid = t.oid join pg_attribute on attrelid = t.oid and attnum = adnum""");
    }

    /** Returns the views that use one of these columns. */
    List<DependentView> viewsUsing(List<String> columns) {
        Set<Relation> using = new HashSet<>();
        for (Row row : ask("""
            select a.attname::text, n.nspname::text, v.relname::text
            from pg_depend d join pg_rewrite r on d.classid = 'pg_rewrite'::regclass and r.oid = d.objid
            join pg_class v on v.oid = r.ev_class join pg_namespace n on n.oid = v.relnamespace
            join pg_attribute a on a.attrelid = d.refobjid and a.attnum = d.refobjsubid
            where d.refclassid = 'pg_class'::regclass and d.refobjid = ?::regclass""")) {
            if (columns.contains(row.text(0))) {
                using.add(new Relation(row.text(1), row.text(2)));
            }
        }
        return views().stream().filter(view -> using.contains(view.name())).toList();
    }

    List<String> texts(String query) {
        return ask(query).stream().map(row -> row.text(0)).toList();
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
    /** Returns the materialized views that read the relation, each with itself and every view above it. */
    Map<Relation, List<Relation>> materializedReaders() {
        return ask("""
      with recursive above(reader, id) as (
        select oid, oid from pg_class where relkind = 'm' and oid in (%READERS)
        union select reader, r.ev_class from above
        join pg_depend d on d.classid = 'pg_rewrite'::regclass and d.refclassid = 'pg_class'::regclass and d.refobjid = id
        join pg_rewrite r on r.oid = d.objid)
      select mn.nspname::text, m.relname::text, n.nspname::text, v.relname::text from above
      join pg_class m on m.oid = reader join pg_namespace mn on mn.oid = m.relnamespace
      join pg_class v on v.oid = id join pg_namespace n on n.oid = v.relnamespace""".replace("%READERS", READERS)).stream()
                .collect(groupingBy(
                        row -> new Relation(row.text(0), row.text(1)),
                        Collectors.mapping(row -> new Relation(row.text(2), row.text(3)), Collectors.toList())));
    }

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

    /**
     * Returns the statements that give {@code successor} this relation's owner, grants, comments and storage settings, and no
     * other grants.
     */
    List<String> copyStatements(Relation successor, RelationKind kind) {
        return session
                .lookUp("""
                        with pair as (select ?::regclass as old, ?::regclass as successor, ?::text as kind),
                        parts as (
                          select 0 as number, null::name as name, c.relacl as acl from pair join pg_class c on c.oid = pair.old
                          union all
                          select o.attnum, o.attname, o.attacl from pair
                            join pg_attribute o on o.attrelid = pair.old and o.attnum > 0 and not o.attisdropped
                            join pg_attribute h on h.attrelid = pair.successor and h.attname = o.attname)
                        select distinct format('revoke all on %s from %s cascade', successor, case when g.grantee = 0 then 'public' else g.grantee::regrole::text end)
                        from pair join pg_class h on h.oid = pair.successor, aclexplode(h.relacl) g where g.grantee <> h.relowner
                union all
                select format('revoke %s on %s from %s', d.privilege_type, successor, h.relowner::regrole)
                from pair join pg_class c on c.oid = pair.old join pg_class h on h.oid = pair.successor, aclexplode(acldefault('r', c.relowner)) d
                where c.relacl is not null and not exists (
                    select 1 from aclexplode(c.relacl) g where g.grantee = c.relowner and g.privilege_type = d.privilege_type)
                union all
                        select format('alter table %s set (%s)', successor, array_to_string(c.reloptions, ', '))
                        from pair join pg_class c on c.oid = pair.old where kind = 'table' and c.relkind = 'r' and c.reloptions is not null
                        union all
                        select format('alter table %s replica identity %s', successor, case c.relreplident when 'f' then 'full' else 'nothing' end)
                        from pair join pg_class c on c.oid = pair.old where kind = 'table' and c.relkind = 'r' and c.relreplident in ('f', 'n')
                        union all
                        select format('grant %s %s on %s to %s %s', g.privilege_type, '(' || quote_ident(name) || ')', successor,
                            case when g.grantee = 0 then 'public' else g.grantee::regrole::text end,
                            case when g.is_grantable then 'with grant option' end)
                        from pair join pg_class c on c.oid = pair.old, parts, aclexplode(acl) g where g.grantee <> c.relowner
                        union all
                        select format('comment on %s %s%s is %L', case when number = 0 then kind else 'column' end, successor,
                            '.' || quote_ident(name), d.description)
                        from pair, parts, pg_description d
                        where d.classoid = 'pg_class'::regclass and d.objoid = pair.old and d.objsubid = number
                        union all
                        select format('alter table %s owner to %s', successor, o.relowner::regrole)
                        from pair join pg_class o on o.oid = pair.old join pg_class h on h.oid = pair.successor
                        where o.relowner <> h.relowner""", session.dialect().name(relation), session.dialect().name(successor), kind.toString())
                .stream()
                .map(row -> row.text(0))
                .sorted(Comparator.comparing(sql -> !sql.startsWith("revoke")))
                .toList();
    }

    private List<Row> ask(String query) {
        return session.lookUp(query, session.dialect().name(relation));
    }
}
