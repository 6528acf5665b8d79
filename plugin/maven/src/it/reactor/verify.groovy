assert new File(basedir, 'orders/both.csv').readLines().last() == '1,2,42,v1.4.1'
