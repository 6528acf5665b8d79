assert new File(basedir, 'orders/both.csv').readLines().last() == '1,2,v1.4.1'
