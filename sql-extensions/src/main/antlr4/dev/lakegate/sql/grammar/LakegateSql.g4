// The statements that Spark and Delta lack. Whatever does not match here goes to their parsers.
// Each needs a keyword that Grammars looks for, or this parser never sees it.
grammar LakegateSql;

options { caseInsensitive = true; }

singleStatement
    : (governance | transfer | copyInto | move | profile) ';'* EOF
    ;

governance
    : 'CREATE' 'EXTERNAL' 'LOCATION' ifNotExists? name 'URL' url=string
        'WITH' '(' 'STORAGE'? 'CREDENTIAL' credential=name ')'
        ('OPTIONS' properties)? comment?                                      #createLocation
    | 'ALTER' 'EXTERNAL' 'LOCATION' name 'SET' 'URL' url=string force='FORCE'? #setLocationUrl
    | 'ALTER' 'EXTERNAL' 'LOCATION' name
        'SET' 'STORAGE'? 'CREDENTIAL' credential=name                         #setLocationCredential
    | 'DROP' 'EXTERNAL' 'LOCATION' ifExists? name force='FORCE'?              #dropLocation
    | 'SHOW' 'EXTERNAL' 'LOCATIONS'                                           #showLocations
    | describe 'EXTERNAL' 'LOCATION' name                                     #describeLocation
    | 'VALIDATE' 'EXTERNAL' 'LOCATION' name                                   #validateLocation

    | 'CREATE' 'STORAGE'? 'CREDENTIAL' ifNotExists? name identity comment?    #createCredential
    | 'ALTER' 'STORAGE'? 'CREDENTIAL' name 'SET' identity                     #setCredentialIdentity
    | 'DROP' 'STORAGE'? 'CREDENTIAL' ifExists? name force='FORCE'?            #dropCredential
    | 'SHOW' 'STORAGE'? 'CREDENTIALS'                                         #showCredentials
    | describe 'STORAGE'? 'CREDENTIAL' name                                   #describeCredential

    | 'CREATE' 'CATALOG' ifNotExists? name containerClause*                   #createCatalog
    // Without MANAGED LOCATION, CREATE SCHEMA is Spark's.
    | 'CREATE' schema ifNotExists? name
        containerClause* managedLocation containerClause*                     #createSchema
    | 'ALTER' ('CATALOG' | schema) name 'SET' managedLocation                 #setManagedLocation
    | 'DROP' 'CATALOG' ifExists? name ('RESTRICT' | cascade='CASCADE')?       #dropCatalog
    | describe 'CATALOG' extended='EXTENDED'? name                            #describeCatalog
    | 'USE' 'CATALOG' (name | string)                                         #useCatalog

    | 'CREATE' external='EXTERNAL'? 'VOLUME' ifNotExists? name
        ('LOCATION' url=string)? comment?                                     #createVolume
    | 'DROP' 'VOLUME' ifExists? name                                          #dropVolume
    | 'SHOW' 'VOLUMES' (('FROM' | 'IN') name)? ('LIKE'? pattern=string)?      #showVolumes
    | describe 'VOLUME' name                                                  #describeVolume

    | 'ALTER' kind name 'SET'? 'OWNER' 'TO' principal=identifier              #setOwner
    | 'ALTER' ownKind name 'RENAME' 'TO' target=name                          #rename
    | 'COMMENT' 'ON' ownKind name 'IS' (string | 'NULL')                      #commentOn
    | 'COMMENT' 'ON' 'COLUMN' name 'IS' (string | 'NULL')                     #commentOnColumn

    | 'GRANT' privileges 'ON' securable 'TO' principal=identifier             #grant
    | 'REVOKE' privileges 'ON' securable 'FROM' principal=identifier          #revoke
    | 'SHOW' ('GRANT' | 'GRANTS') principal=identifier? 'ON' securable        #showGrants

    | 'LIST' url=string ('WITH' '(' 'CREDENTIAL' credential=name ')')?
        ('LIMIT' limit=NUMBER)?                                               #list
    ;

transfer
    : ('CREATE' 'TABLE' ifNotExists? | ('CREATE' 'OR')? replace='REPLACE' 'TABLE') target=name
        ('DEEP' | shallow='SHALLOW')? 'CLONE' source=name asOf? cloneClause*  #clone
    | 'COPY' 'FILES' 'FROM' source=string 'TO' target=string                  #copyFiles
    ;

copyInto
    : 'COPY' 'INTO' target=name
        (byPosition='BY' 'POSITION' | '(' columns+=identifier (',' columns+=identifier)* ')')?
        'FROM' (fileSource | '(' 'SELECT' selected (',' selected)* 'FROM' fileSource ')')
        'FILEFORMAT' '='? (formatWord=identifier | formatText=string) copyClause*
    ;

copyClause
    : validate='VALIDATE' ('ALL' | rows=NUMBER 'ROWS')?
    | files='FILES' '='? '(' string (',' string)* ')'
    | 'PATTERN' '='? pattern=string
    | 'FORMAT_OPTIONS' formatOptions=properties
    | 'COPY_OPTIONS' copyOptions=properties
    ;

fileSource : url=string ('WITH' '(' 'CREDENTIAL' credential=name ')')? ;

// Spark parses these expressions. Only where each ends matters here.
selected  : (~('(' | ')' | ',') | bracketed)+ ;
bracketed : '(' (~('(' | ')') | bracketed)* ')' ;

move
    : 'MOVE' 'STORAGE' 'FROM' source=string 'TO' target=string
        (withoutHistory? ('DRY' dryRun='RUN' | sync='SYNC')? withoutHistory?
        | rollback='ROLLBACK' | finish='FINALIZE')
    | 'SHOW' 'STORAGE' show='MOVES'
    ;

withoutHistory : 'WITHOUT' 'HISTORY' ;

profile
    : 'PROFILE' 'TABLE' name ('WHERE' condition)?
    | 'PROFILE' schema name
    ;

// Spark parses the condition. Only where it ends matters here.
condition : ~';'+ ;

asOf
    : 'FOR'? ('VERSION' | 'SYSTEM_VERSION') 'AS' 'OF' (NUMBER | string)
    | 'FOR'? ('TIMESTAMP' | 'SYSTEM_TIME') 'AS' 'OF' ~('TBLPROPERTIES' | 'LOCATION' | ';')+
    ;

cloneClause
    : 'TBLPROPERTIES' properties
    | 'LOCATION' url=string
    ;

containerClause
    : managedLocation
    | comment
    | 'WITH' ('DBPROPERTIES' | 'PROPERTIES') properties
    ;

identity
    : 'TYPE' type=identifier ('OPTIONS' '(' identityOption (',' identityOption)* ')')?
    ;

identityOption
    : key=identifier '='? reference=('ENV' | 'FILE')? value=string
    ;

securable
    : 'METASTORE'
    | 'CATALOG'
    | kind? name
    ;

kind
    : ownKind
    | schema
    | 'TABLE'
    | 'MATERIALIZED'? 'VIEW'
    | 'FUNCTION'
    ;

// The kinds that Spark's own ALTER and COMMENT ON do not know.
ownKind
    : 'CATALOG'
    | 'VOLUME'
    | 'EXTERNAL' 'LOCATION'
    | 'STORAGE'? 'CREDENTIAL'
    ;

privileges : privilege (',' privilege)* ;
privilege  : ~('ON' | 'TO' | 'FROM' | ',' | ';' | '(' | ')' | '.' | STRING | QUOTED | OTHER)+ ;

properties : '(' property (',' property)* ')' ;
property   : (name | key=string) '='? (value=string | NUMBER ('.' NUMBER)? | identifier) ;

managedLocation : 'MANAGED' 'LOCATION' string ;
comment         : 'COMMENT' string ;
describe        : 'DESCRIBE' | 'DESC' ;
schema          : 'SCHEMA' | 'DATABASE' | 'NAMESPACE' ;
ifExists        : 'IF' 'EXISTS' ;
ifNotExists     : 'IF' 'NOT' 'EXISTS' ;
string          : STRING+ ;

name
    : 'IDENTIFIER' '(' string ')'
    | identifier ('.' identifier)*
    ;

// No keyword is reserved.
identifier : ~(STRING | NUMBER | OTHER | ';' | ',' | '.' | '(' | ')' | '=') ;

STRING
    : '\'' (~['\\] | '\\' . | '\'\'')* '\''
    | '"' (~["\\] | '\\' . | '""')* '"'
    | 'R\'' ~'\''* '\''
    | 'R"' ~'"'* '"'
    ;

QUOTED        : '`' (~'`' | '``')* '`' ;
NUMBER        : [0-9]+ ;
WORD          : [A-Z0-9_]+ ;
LINE_COMMENT  : '--' ~[\r\n]* -> skip ;
BLOCK_COMMENT : '/*' (BLOCK_COMMENT | .)*? '*/' -> skip ;
SPACE         : [\p{White_Space}]+ -> skip ;
OTHER         : . ;
