### Everything that the window says, in Japanese. A term such as { -key-tool-track } is that control's key.
### Japanese has no plural category "one", so a case that means exactly 1 is written [1].

## Bars

clock-date = { $day }日目（{ $weekday ->
    [0] 月
    [1] 火
    [2] 水
    [3] 木
    [4] 金
    [5] 土
   *[6] 日
}）
speed-top = 最速
cut-at = 断面 { $height }  ×
tip-menu = メニュー (Esc)
tip-pause = 一時停止 ({ -key-control-pause })
tip-speed = ゲーム速度 ({ $key })
tip-cut-lower = 断面を下げて地下を見る ({ -key-control-cut-lower })
tip-cut-higher = 断面を上げる ({ -key-control-cut-higher })
tip-cut-off = 断面表示をやめる
tip-turn-left = 左に回転 ({ -key-control-turn-left })
tip-turn-right = 右に回転 ({ -key-control-turn-right })
tip-zoom-out = 縮小 ({ -key-control-zoom-out })
tip-zoom-in = 拡大 ({ -key-control-zoom-in })
tip-minimap = ミニマップ ({ -key-control-minimap })
tip-plan = 平面図 ({ -key-control-plan })
tip-reservations = 列車が確保した進路を表示 ({ -key-control-reservations })
tip-statistics = 描画統計 ({ -key-control-statistics })
tip-help = ヘルプ ({ -key-control-help })

## Minimap and plan

minimap-enlarge = 拡大して中を飛ぶ ({ -key-control-fly })
minimap-shrink = 縮小 (Esc)
minimap-home = マップ全体を表示
minimap-hint = ドラッグで旋回  ·  右ドラッグで見回す  ·  ホイールで接近  ·  { -key-control-up } { -key-control-left } { -key-control-down } { -key-control-right } { -key-control-raise } { -key-control-lower } で飛行  ·  クリックでそこへ移動
plan-hint = ドラッグでスクロール  ·  ホイールでズーム  ·  クリックでそこへ移動

## Menu and help

menu-resume = 再開
menu-save = 保存
menu-quit = 終了
menu-saves-on-leaving = ゲームは終了時に保存されます。
menu-open = ファイル選択…
preset-hills = 丘陵
preset-islands = 諸島
preset-mountains = 山岳
preset-flat = 平坦
saved-as = { $path } に保存しました
help-title = はじめての鉄道
help-first-railway =
    1. 「線路」を選び、始点から終点までドラッグします。
    2. 「駅」を選び、線路の両端近くをクリックします。
    3. 「路線新設」を選び、2つの駅をクリックして運行を開始します。
    信号は自動です。列車を増やすには「待避線」を設けます。
    人は駅まで歩きます。駅から行ける場所が多いほど町は発展します。土地をクリックすると、発展の条件がわかります。
help-keys =
    { -key-control-up } { -key-control-left } { -key-control-down } { -key-control-right }、矢印、右ドラッグ | 視点の移動
    { -key-control-turn-left }、{ -key-control-turn-right } | 視点の回転
    { -key-control-zoom-in }、{ -key-control-zoom-out }、ホイール | ズーム
    { -key-control-cut-higher }、{ -key-control-cut-lower } | 断面表示で地下を見る
    { -key-control-see-through } | 樹木と建物の透過
    { -key-control-raise }、{ -key-control-lower } | 建設する高さの上げ下げ、回転と反転
    { -key-control-minimap }、{ -key-control-fly } | ミニマップ、その中の飛行
    { -key-control-plan }、{ -key-control-diagram } | 平面図、ダイヤ
    { -key-control-maps }、{ -key-control-reservations } | 町と乗客の分布図、進路表示
    { -key-control-pause }、{ -key-control-speed-one } から { -key-control-speed-five } | 一時停止、ゲーム速度
    { -key-tool-undo }、{ -key-tool-redo } | 元に戻す、やり直す
    { -key-area-copy }、{ -key-area-move }、{ -key-area-paste } | 選択範囲のコピー、移動、貼り付け
    { -key-menu-save }、{ -key-control-screenshot } | 保存、画面の撮影
    { -key-control-switch } | エディタとゲームの切り替え
    Esc、{ -key-control-help }、{ -key-control-statistics } | 取消またはメニュー、ヘルプ、描画統計

## Drawing statistics

stage-region = 領域
stage-occupancy = 占有
stage-cull = 除外
stage-draw = 描画
count-region = セル { $cells }、物体 { $objects }
count-occupancy = 遮蔽 { $blockers }、固定 { $firm }、非固定 { $loose }
count-cull = { $considered }個中{ $dropped }個を除外
count-draw = 不透明 { $solids }、影 { $shadows }、ガラス { $glass }
painter-cpu = CPU描画  ·  フレーム { $frame } ms  ·  スプライト { $megabytes } MB
painter-gpu = GPU描画  ·  フレーム { $frame } ms  ·  スプライト { $megabytes } MB
overlay-none = 通常
overlay-region = 領域
overlay-occupancy = 占有
overlay-overdraw = 重ね描き
overlay-dropped = 除外
legend-none = 直前のフレームで描き直したものの数です。
legend-region = 走査する列を、地表と真上から示します。
legend-occupancy = 赤：遮蔽、緑：固定、青：非固定
legend-overdraw = 青：1回描画、赤：5回以上
legend-dropped = ピンク：隠れていて描画されなかったスプライト

## Tools

tool-inspect = 調べる
tool-track = 線路
tool-station = 駅
tool-loop = 待避線
tool-signal = 信号
tool-demolish = 撤去
tool-line = 路線新設
tool-bus = バス・市電
tool-lines = 路線
tool-undo = 元に戻す
tool-redo = やり直す
hint-track = 始点から終点までドラッグします。線路の上で始めるか終えるとつながります。先にクリックすると経由点を置けます。
hint-widen = 線路に沿ってドラッグします。単線は複線に、複線は複々線になります。
hint-raise = 線路に沿ってドラッグすると、高架または地下になります。勾配は自動で付きます。
hint-move-station = 駅の移設先の線路をクリックします。Escで中止します。
hint-underground = { -key-control-cut-lower } を押すと、地下に建設するものが見えます。
hint-station = 線路をクリックするか、空き地をドラッグします。既存の駅は「調べる」で選ぶと改築できます。
hint-loop = 直線の線路をクリックして、行き違いのできる待避線を設けます。
hint-signal = 線路の、列車が向かう側の端寄りをクリックします。
hint-demolish = 対象をクリックするか、範囲をドラッグします。断面表示中は、範囲内のトンネルを撤去します。
hint-line = 駅を停車順にクリックします。最後の駅をもう一度クリックすると取り消せます。
hint-bus = 道路や駅を順にクリックして停留所を置きます。最後の停留所をもう一度クリックすると取り消せます。
option-bus = バス
option-tram = 路面電車
option-tram-lane = 専用軌道
option-no-rails = 道路のみ
option-tram-rails = 併用軌道
bus-name = バス{ $number }系統
tram-name = 市電{ $number }系統
bus-needs-street = 停留所には、近くにまっすぐな道路が必要です
bus-no-street = 停留所を結ぶ道路がないか、停留所どうしが近すぎます
preview-stop = 徒歩圏に{ $homes }人
preview-tramway = 軌道 { $metres } m
hint-road = 始点から終点までドラッグします。経路は自動で決まり、必要な所は橋やトンネルになります。
option-crossing = 線路との交差
tip-crossing = 踏切は安価ですが、閉じている間は車を止めます。既存の道路に沿ってドラッグすると、踏切を立体交差に置き換えます。
option-on-level = 踏切
option-over = 跨線橋
option-under = アンダーパス
preview-road = { $road } { $metres } m{ $crossings ->
    [0] {""}
   *[other] {"  "}·  踏切{ $crossings }か所
}
option-single = 単線
option-double = 複線
option-length = 長さ
option-tracks = 線数
option-level = 高さ
tip-level = 地表からの段数です ({ -key-control-raise }、{ -key-control-lower })。3で列車をまたぐ高架に、−3でトンネルになります。
option-open = 露天
option-canopy = 上屋
option-shed = 大屋根
option-signals = 信号の設置・撤去
option-one-way = 一方通行
option-gateway = 連絡口
option-speed-limit = 速度制限
option-steep = 急勾配
layout-halt = 棒線駅
layout-loop = 交換駅
layout-island = 島式
layout-overtaking = 待避駅
layout-bay = 切欠き
layout-terminus = 終着駅
option-flip = 反対側
tip-flip = 待避線や切欠きホームを本線の反対側に置きます。
option-widen = 線増
option-raise = 高架・地下化
option-flying = 立体交差
tip-flying = 線路や道路と立体交差します。複線から複線を引くと、立体交差の分岐になります。
option-anything = すべて
option-platforms = ホーム
option-roads = 道路
option-buildings = 建物と樹木
tip-steep = 80‰の勾配を使えるようにします。多くの列車は低速で登れますが、機関車1両の長い列車は立ち往生します
option-sidings = 留置線
hint-sidings = 留置線にはホームがなく、1本に1編成が停泊します。本線につなぎ、路線のパネルで選びます。
hint-gateway = マップの端をクリックします。そこに造った駅は、マップ外の都市へ通じます。
hint-speed-limit = 範囲をドラッグします。範囲内のすべての線路に制限がかかります。
preview-sidings = { $station }留置線（{ $cars }両分）
gateway-label = { $city }方面  ·  { $km } km
preview-track = { $metres } m  ·  { $limit ->
    [0] 速度制限なし
   *[other] { $limit } km/h
}  ·  { $gradient ->
    [0] 水平
   *[other] { $gradient }‰
}
preview-station = { $station }（{ $cars }両対応）  ·  徒歩圏に住民{ $homes }人、施設{ $places }人分
preview-extension = { $station }を拡張
preview-loop = 待避線
preview-raise = 高さを{ $steps }段変更
preview-remove-station = 本線を残して駅を撤去
preview-clears = 建物{ $count }棟を撤去
preview-diverts = 道路を付け替え
preview-waits = 列車の通過後に施工
preview-cuts = { $line }が運行できなくなります。{ $why }
work-waiting = 列車の通過待ち
preview-signal-add = 信号を設置
preview-signal-remove = この信号を撤去
preview-signal-automatic = ここの信号を自動に戻す
preview-one-way = 次の分岐器まで一方通行にする
preview-two-way = 双方向に戻す

## Refusals

refused-off-map = マップの外です
refused-building = 建物があります。「撤去」でドラッグして更地にしてください
refused-road = 道路があります。道路を横切れるのは直角に交わる通常の線路だけで、トンネルは道路より3段以上深くする必要があります
refused-track = 線路があります
refused-scattered = 駅のホームは互いに12マス以内になければなりません
refused-needs-double = 立体交差の分岐には、マス目に沿った水平な直線の複線が13マス必要です
refused-needs-stretch = 両端を同じ線路の上に置いてください
refused-work-pending = ここでは別の工事が列車の通過を待っています
refused-span = 道路の橋、トンネル、または取り付け部があります
refused-no-road = この2地点を結ぶ道路の経路が見つかりません
refused-water = 水面があります
refused-needs-water = 開けた水面が必要です
refused-headroom = 線路の交差は、同じ高さにするか3段以上離してください
refused-needs-plain-track = 水平な直線の線路が必要です
refused-at-platform = ホームでは線路の合流や交差はできません
refused-too-steep = 勾配が急すぎます。1段の上り下りに2マス必要です
refused-no-way = 必要なカーブを敷く余地がありません
refused-too-short = 2マス以上ドラッグしてください
refused-too-long = 長すぎて一度には建設できません
refused-stops = 停車駅は2駅から200駅までです
refused-repeated-stop = 同じ駅に続けて停車することはできません
refused-missing-station = 路線の停車駅がなくなっています
refused-cars = 編成は1両から16両までです
refused-trains = 列車は1路線に500編成までです
refused-interval = 運転間隔は1分以上にしてください
refused-train-near = { $train }がこの線路上にいるか、近すぎて止まれません
refused-station-in-use = { $station }はまだ{ $line }の停車駅です
refused-too-dear = 資金が{ $short }足りません。「会社」の銀行で借りられます
refused-not-standing = 列車が線路上で停止している必要があります
refused-coupled = 併結中の列車は折り返せません
refused-in-street = 道路上では折り返せません
refused-needs-street = 踏切のないまっすぐな道路が必要です
refused-too-long-for-street = バスは1両、路面電車は全長40 mまでです
refused-not-in-street = 道路を走る系統には車庫も分割併合もありません
refused-nothing = 変更するものがありません
refused-outdated = その後に状況が変わっています
no-platform = { $station }には、この編成に必要な長さ{ $tiles }マスのホームがありません
no-route = { $from }から{ $to }へ通じる線路がありません
no-stop = { $station }にこの路線が使える停留所がありません。路面電車には車両の長さ分の軌道が必要です。
no-street = { $from }から{ $to }へ、この路線が通れる道路がありません。

## Troubles

trouble-deadlock = { $trains }が互いを待っていて動けません。
trouble-shut-out = { $last }が進路を空けないため、{ $first }が進めません。
trouble-no-room = { $first }は出庫できません。{ $last }と互いに進路をふさいでしまいます。
trouble-advice = 単線には待避線かホームの増設が必要です。複線には折り返す場所に渡り線が必要です。「線路」で一方の線からもう一方へドラッグしてください。
trouble-more = ほかに{ $count }件
trouble-sell = 1編成売却
trouble-show = 現地へ
trouble-withdraw = { $train }を入庫
trouble-line = { $line }は運行できません。{ $why }。

## Panels

panel-close = 閉じる
panel-go-there = 現地へ
place-land = 土地
place-water = 水面
place-road = 道路
road-lane = 小道
road-street = 街路
road-avenue = 大通り
place-road-bridge = 道路橋
place-road-tunnel = 道路トンネル
place-road-ramp = 取り付け道路
road-load = ラッシュ時の混雑度
road-shut = 踏切の遮断時間の割合
road-wait = ラッシュ時の待ち時間
road-often-shut = 遮断時間が長く、町の不満を招いています。「道路」で跨線橋かアンダーパスを選んでこの道に沿ってドラッグするか、線路を高架にしてください。
plot-angry = 踏切への不満で、この町の発展は{ $percent }%遅くなっています。
place-track = 線路
place-viaduct = 高架
place-bridge = 鉄橋
place-tunnel = トンネル
place-position = 座標 ({ $x }, { $y })、高さ { $height }
place-track-figures = { $limit ->
    [0] 速度制限なし
   *[other] { $limit } km/h
}、{ $gradient ->
    [0] 水平
   *[other] { $gradient }‰
}
place-held-by = { $train }が進路を確保中

station-platforms = { $count ->
    [1] ホーム1線、長さ{ $tiles }マス
   *[other] ホーム{ $count }線、最長{ $tiles }マス
}
station-no-departures = 発車予定はありません。「路線新設」でこの駅に列車を走らせましょう。
station-closed = 廃止された駅
station-sidings = 留置線{ $count }本、最長{ $tiles }マス
station-yard = ここでは乗降できません。時刻表のある路線の停泊に使えるほか、停車駅に加えると待避や折り返しができます。
station-stop = 停留所
rebuild-title = 改築
rebuild-part = 高さ{ $level }
rebuild-rise = 高さの変更
tip-rise = 3で高架駅、-4で地下駅になります。本線には勾配が付きます。
rebuild-move = 移設…
rebuild-do = この内容で改築
rebuild-drop = やめる
rebuild-join = { $station }と統合
tip-join = 1つの乗換駅になります。乗り換えにはホーム間を歩く時間がかかります。
station-gateway = ここが終点の列車は、マップの{ $km } km先にある人口{ $people }人の都市、{ $city }まで直通します。
board-time = 時刻
board-line = 路線
board-for = 行先
board-platform = 番線

train-formation = { $stock } { $cars }両編成
train-running = { $speed } km/h、次は{ $station }
train-on-time = 定刻
train-sold = 売却済みの列車
train-late = { $minutes }分遅れ
train-follow = 追跡
train-hold = 抑止
train-release = 解除
train-reverse = 折り返し
train-withdraw = 入庫
tip-hold = できるだけ早く停止させ、解除するまで止めておきます
tip-reverse = 直前の停車駅へ折り返させます
tip-withdraw = 線路から引き上げます。空きができるとホームから運転を再開します
wait-boarding = { $station }で乗降中
wait-departure = { $station }に停車中（{ $time }発）
wait-stabled = { $time }まで留置中
wait-spacing = 先行列車との間隔を調整中
wait-track = { $train }が進路を空けるのを待っています
wait-room = 出庫待ち：{ $train }が進路をふさいでいます
wait-overtaking = { $station }で{ $train }を待避中
wait-connection = { $station }で{ $train }の接続待ち
wait-no-route = 先へ進む線路がないため停止中
wait-held = 指令により抑止中
wait-repair = 故障のため{ $time }まで運転できません
wait-turning = スイッチバック中
wait-joining = { $station }で{ $train }との併結待ち
wait-beyond = { $station }の先を走行中。{ $time }に戻ります
wait-in-yard = { $station }に停泊中
train-empty = { $speed } km/h、{ $station }へ回送中
train-runs-as = 運転系統
wait-no-service = 運休中：時刻表に列車がありません

lines-none = 路線はまだありません。駅を2つ造ってから「路線新設」を選んでください。
line-list = 全路線
list-name = 名前
list-load = 混雑率
list-interval = 運転間隔
list-late = 遅れ
list-profit = 利益
list-about-lines = 混雑率は最も混む区間、遅れは最近の平均、利益は昨日のものです。
list-about-stations = 混雑率は現在のホーム、遅れは最も遅れている路線、利益は昨日のものです。
list-about-trains = 混雑率と遅れは現在の値、利益は路線の昨日の利益を編成数で割ったものです。
route-map = 路線図
route-map-loads = 混雑率を表示
route-map-export = SVGで保存
line-name = { $number }号線
line-needs-station = 駅か駅名をクリックしてください
line-out-and-back = 往復
line-circular = 環状
line-one-way = 片道
line-pattern-of = 使用する車両
line-coupled-to = 併結相手
line-remove-pattern = この運転系統を削除
line-yard = 停泊場所
line-depot = マップ外の車庫
line-no-yard = 留置線は、駅ツールで「留置線」を選んで造ります。
tip-yard = 自社の留置線に停泊している間、列車の維持費はかかりません。行き来は回送になります
line-start = 運行開始
line-round = 一巡に{ $minutes }分かかります。
line-not-started = 時間を進めると運行が始まります。
line-trains = 編成
line-cars = 両数
line-vehicles = 車両
line-meet = 列車に接続
tip-meet = 各列車に間に合い、帰りの列車を待って出るダイヤにします。
line-meet-none = 停留所に列車の駅がありません。駅を停留所に加えてください。
line-meet-train = { $line }（{ $from }発{ $to }行き）
line-timetable = 時刻表
line-stops = 停車駅
line-remove = 路線を廃止
line-close = 路線を廃止して車両を{ $refund }で売却
stock-summary = { $name } · { $speed } km/h · 定員{ $people }人 · { $price }/両
stop-heading = { $station }   +{ $minutes }分
stop-heading-wait = { $station }   +{ $minutes }分  ·  運転停車
stop-wait-only = 運転停車（乗降なし）
stop-towards = { $station }方面
stop-leaves = { $trip }発の列車の発車時刻
tip-stop-leaves = 遅い時刻を入力すると、どの列車も同じだけここで待ちます
stop-unpin = 準備ができしだい発車する
stop-add-loop = 待避線で待つ
stop-no-loop = この路線には、編成が収まる待避線がありません
stop-loop = { $from }〜{ $to }間 ({ $x }, { $y })
tip-loop-wait = 駅のない待避線に名前と時刻を付け、行き違いや追い越しに使います
stop-dwell = 停車時間（秒）
stop-platforms = 番線
stop-any-platform = 自動
stop-board = 発車標
stop-add = 駅を追加
stop-add-before = 前に追加
stop-remove = 通過
hold-none = 待ち合わせなし
hold-overtaken = { $line }を待避
hold-connection = { $line }の接続待ち

timetable-even = 等間隔
timetable-timed = 時刻指定
timetable-even-interval = 昼夜を通して約{ $minutes }分間隔で運転します。
timetable-days = 始発駅の発車
timetable-first = 始発
timetable-last = 最終
timetable-every = 間隔（分）
timetable-remove = 削除
timetable-add-period = 時間帯を追加
timetable-add-single = 1本だけ追加
timetable-fit = 需要に合わせてダイヤを作る
tip-timetable-fit = 発車時刻が分かれば人は家で待てるので、利用者が増えます。夜間は運転しません。
timetable-needs = { $needed }編成が必要です（現在{ $trains }編成）。
timetable-match = { $needed }編成に
timetable-next = 次の列車
timetable-cancel = この列車を運休にする
timetable-restore = 運休を取り消す
timetable-extra = 臨時
tip-timetable-extra = 予備の編成で、臨時列車をすぐに1本走らせます
service-add = 運転系統を追加
tip-service-add = この路線の車両で走る別の系統や、併結する編成を加えます。足りない車両は購入します
service-pattern = 共通運用
service-portion = 併結
service-rapid = 快速（1駅おきに停車）
service-rapid-name = { $line }快速
service-back = 上りを別の停車駅と時刻にする
service-back-name = { $line }上り
service-peak = ラッシュ時の増結
service-peak-name = { $line }増結車
service-short = 区間運転の行き先
service-short-name = { $line }{ $station }行き
service-early = 始発列車の出発駅
service-early-name = { $line }{ $station }始発
service-through = 直通先の路線
service-through-name = { $line }{ $station }直通
service-split = 分割して向かう路線
service-split-name = { $station }行き編成
warning-crossover = { $station }の近くに渡り線がないため、列車が{ $count } m逆線を走ります。
warning-platform = { $station }のただ1本のホームで折り返すため、他の路線を支障します。ホームを増やしてください。
warning-no-host = 併結相手に時刻表がないか、運行できないため、単独で走ります。
warning-nothing-shared = 最初の2駅が併結相手と同じでないため、単独で走ります。
warning-too-long = { $station }のホームに両編成が収まらないため、単独で走ります。
warning-junction = { $station }で同じホームを使い、折り返さずに進める配線でないため、単独で走ります。
warning-too-late = 併結に{ $count }分間に合わないため、帰りは単独で走ります。
warning-wait-for-it = 併結相手を終点で待たせる
warning-unmatched = 1週間のうち{ $count }本は、同時刻に併結相手の列車がないため単独で走ります。
warning-no-way-to-yard = { $station }は使えません。長さの足りる留置線がないか、線路がつながっていません。
warning-yard-small = 留置線に入るのは{ $count }編成です。残りはマップ外の車庫に停泊します。
days-daily = 毎日
days-weekdays = 平日
days-holidays = 土休日

## Title screen, menu and settings

title-motto = 沿線に、町が育つ
title-continue = 続きから
title-tutorial = 遊び方
title-scenarios = シナリオ
title-sandbox = 箱庭
title-editor = エディタ
title-load = 読込
title-settings = 設定
menu-quick-save = すぐ保存
menu-save-as = 別名保存…
menu-save-scenario = シナリオ別名保存…
menu-new-map = 新規マップ…
menu-export = 標高画像を出力…
menu-edit = マップを編集
menu-briefing = 概要
menu-title = タイトルへ
menu-recent = 最近：
settings-autosave = 自動保存
settings-interval = { $minutes ->
    [0] なし
   *[other] { $minutes }分
}
settings-scale = 表示サイズ
settings-window = 画面
settings-windowed = ウィンドウ
settings-fullscreen = 全画面
settings-light = 昼夜
settings-day-and-night = 昼と夜
settings-always-day = 常に昼

## Files and questions

saves-name = { $title } { $day }日目
saves-none = 保存したゲームはまだありません。
saved-unfinished = 保存しましたが、まだプレイできません：{ $why }
browse-up = 上へ
browse-home = ホーム
browse-here = 作業フォルダ
browse-open = 開く
browse-native = 開いたウィンドウでファイルを選んでください。
browse-own = この画面で選ぶ
ask-unsaved = このマップには未保存の変更があります。
ask-could-not-save = ゲームを保存できませんでした。
ask-try-again = 再試行
ask-discard = 破棄
ask-cancel = 取消
ask-later = 後で
ask-overwrite = 「{ $name }」という名前のファイルがすでにあります。上書きしますか？
ask-overwrite-typed = 「{ $name }」は、ここで読み込んだあとに別のプログラムで変更されています。置き換えると、そこで入力した内容は失われます。
ask-replace = 上書き
ask-conflicts = この{ $count }項目は、ここでもほかのプログラムでも変更されています。どちらを選んでも、ほかの変更はすべて残ります。
ask-keep-mine = こちらを残す
ask-take-theirs = ファイルに合わせる
editor-merged = ファイルの変更を取り込みました。こちらの変更も残っています。
saved-upgraded = 新しい形式で保存しました。元のファイルは { $name } として残してあります。
findings-title = ファイルの問題 { $count }件
findings-left-out = 赤い問題を直すまでは遊べません。その項目はファイルに残ります。
finding-line = { $line }行目
finding-entry = 項目
ask-delete = 「{ $name }」を完全に削除しますか？
ask-delete-yes = 削除
ask-recover = 未保存の変更を残したままエディタが終了しました。
ask-recover-yes = 復元
error-title = 実行できませんでした
error-nothing-lost = 開いている内容はそのまま残っています。

## New maps

preset-plains = 平野
preset-coast = 海岸
maker-size = 広さ
maker-woods = 森林
maker-towns = 町
maker-rivers = 川と湖
maker-seed = シード
maker-another = 再生成
maker-relief = 起伏
maker-sea = 海面
maker-import = 標高画像を読み込む…
title-place = 自分の街
maker-place = 実在の場所を取り込む…
place-hint = どれか1種類のファイルがあれば作れます。入手先はマニュアルの「Real places」にあります。
place-map = 地図：OpenStreetMap（.osm.pbf、.osm、.osm.gz）
place-feeds = 時刻表：GTFS（.zip）
place-elevation = 標高：.hgt、.tif、.asc
place-add = ファイルを追加…
place-remove = このファイルを外す
place-date = 日付
place-dates = { $first }から{ $last }まで。空欄なら本数の多い平日を選びます。
place-no-date = 日付は2024-01-31のように入力してください。
place-railway = 鉄道・路面電車・バスも取り込む
place-box = 取り込む範囲
place-drop = ここにファイルをドロップ
place-reading = 読み込み中…
place-import = 取り込む
place-again = 戻る
place-size = { $across } × { $down } km。ドラッグで範囲指定、ホイールで拡大。
place-too-large = { $across } × { $down } kmは広すぎます。範囲を狭めてください。
place-stations = 駅・停留所 { $found }のうち{ $kept }
place-trips = 1日{ $found }便のうち{ $kept }便
place-warning = 注意
place-dropped = 省略
place-moved = 移動
place-simplified = 簡略化
place-show = 見る
maker-generate = 自動生成に戻る
maker-working = マップを生成中…
maker-edit = マップを編集
maker-play = マップで遊ぶ
maker-summary = { $towns ->
    [0] 町なし
   *[other] 町の数 { $towns }、人口{ $people }人
}

## Editor

editor-try = 試遊
editor-back = エディタに戻る
editor-leave = ゲームに戻る
editor-save-changes = 保存 •
editor-reloaded = ファイルが変更されたため、読み込み直しました。
help-editor-title = シナリオの作り方
help-editor =
    1. 「地形」で土地を整え、「建設」で町を置きます。
    2. 開始時からある鉄道を敷きます。ここでは費用はかかりません。
    3. 「シナリオ」を開き、タイトル、資金、目標を設定します。
    4. { -key-control-switch } で試遊します。戻ると、マップは試遊前のままです。
    最初に表示されるフォルダに保存すると、「シナリオ」の一覧に載ります。
brief-description = 説明
brief-start = 開始時の設定
brief-day = 日時
brief-money = 資金
brief-credit = 借入限度額
brief-rate = 時計の倍率
brief-keep = 通行方向
keep-left = 左側
keep-right = 右側
mishaps = ハプニング
mishaps-never = なし
mishaps-seldom = まれに
mishaps-often = 頻繁に
tip-mishaps = 列車の故障、雪による徐行、お祭りの混雑が起きる頻度です。
brief-camera = 視点
brief-this-view = 今の視点に
brief-stock = 購入できる車両
brief-places = 地図外への接続と制限
brief-people = 人
brief-places-hint = 接続と速度制限は「信号」で、発展の制限は「建設」で追加します。
brief-add-goal = 目標を追加
brief-sandbox = 目標がなければ箱庭になります。
brief-deadline = 期限（日目）
brief-add-optional = 任意目標を追加
translations-title = 翻訳
translations-hint = 空欄は元のまま表示されます。メッセージは「ストーリー」で翻訳します。
story-title = ストーリー
story-button = ストーリー（{ $count }）
story-hint = イベントは、すべての条件がそろったときに一度だけ起こります。メッセージ、目標、補助金、建設などを設定できます。
story-add = イベントを追加
story-event = イベント{ $number }
story-at-start = ゲーム開始時
story-when = 条件
story-then = 結果
story-add-trigger = 条件を追加
story-add-consequence = 結果を追加
story-here = ここ
tip-here = 画面中央のマス
story-hours-later = 時間後
story-no-button = ボタンを示さない
story-add-mark = 印を追加
story-mark = 地図上の印
story-add-sign = 完了の条件…
when-day = 日時になる
when-met = この目標を達成する
when-goals-met = すべての目標を達成する
when-station-opens = この駅または町に列車が停まる
when-station-near = この地点の近くに列車が停まる
when-after = 別のイベントのあと
then-say = メッセージを表示
then-teach = レッスンを追加
then-stage = 新しい目標の段階へ進む
then-goal = 目標を追加
then-optional-goal = 任意目標を追加
then-days = 期限を日数で設定
then-grant = 補助金を交付
then-unlock = 車両を解禁
then-close = 路線を廃止
then-build = 建物を建てる
then-town = 町をつくる
then-road = 道路を敷く
then-track = 線路を敷く
then-station = 駅をつくる
then-demolish = 範囲を撤去
sign-next = 「次へ」を押す
sign-using = 道具やパネルを使う
sign-track = 線路がこれだけある
sign-stations = 駅がこれだけある
sign-lines = 路線がこれだけある
sign-arrivals = 乗客がこれだけ到着する
sign-timetable = 時刻表のある路線がある
sign-freight-line = 貨物路線がある
sign-growth = 建物が完成する
sign-station-panel = 駅を調べる
sign-plot-panel = 土地を調べる
sign-freight-map = 貨物の地図を開く
sign-undone = 操作を元に戻す
sign-draft = 試案を開始する
sign-no-draft = 試案がない
sign-end = 勝敗が決まる
story-goal = 新しい目標：{ $name }
story-optional-goal = 任意目標：{ $name }
story-days = 期限：あと{ $days }日
story-grant = { $name }を受け取りました。
story-charge = { $name }を支払いました。
story-unlocked = 新たに購入できます：{ $name }
story-closed = 廃止：{ $name }
story-built = 完成：{ $name }
story-town = 新しい町：{ $name }
story-station = 新しい駅：{ $name }
story-road = 道路が開通しました。
story-track = 線路が敷かれました。
story-demolished = 一帯が撤去されました。
story-show-me = その場所へ
news-plan-dropped = 障害物があるため、計画が中止されました。
menu-share = 1つのファイルで共有…
share-about = パックには、このシナリオと画像、使っている自作のモデルや車両が入ります。「沿線」があれば誰でも遊べます。
share-author = 作者
share-licence = ライセンス（ほかの人に許可すること）
share-make = パックを作成…
briefing-author = 作者：{ $author }
survey-place = { $x }, { $y }  ·  高さ{ $height }
survey-north = 北
survey-ruler = 定規
tip-ruler = 2地点の間をドラッグして距離と勾配を測ります
survey-measure = { $tiles }マス  ·  { $metres } m  ·  { $steps }段  ·  { $gradient }‰
survey-trace = 下絵…
tip-trace = 地形に画像を重ねます。もう一度押すと外します
survey-fit = 選択範囲に合わせる
tip-fit = 「選択」で、画像を置く範囲をドラッグします
palette-growth-limit = 発展の制限
growth-none = 発展なし
growth-up-to = { $zone }まで
prospect-limited = 景観を守る地区のため、これより大きな建物は建ちません。
density-by-size = 大きさ相応
density-hamlet = 集落
density-village = 村
density-town = 町
density-city = 都市
step-start = 開いた時点
step-renaming = 名前
step-structure = 建物
step-sale = 売却
step-closed = 路線の廃止
step-on = { $action }：{ $names }

## Land, palette and areas

tool-land = 地形
tool-road = 道路
road-cars = 1日の交通量
tool-build = 建設
tool-select = 選択
tool-company = 会社
tool-scenario = シナリオ
tool-history = 履歴
hint-land = ボタンを押したままなぞります。「整地」「坂」「崖」「水面」は、始点の高さが基準です。
hint-build = 一覧から選んでクリックします。ドラッグすると続けて置けます。
hint-select = 範囲をドラッグします。
hint-put-down = クリックで配置します。Escで取り消します。
option-size = 範囲
option-strength = 強さ
option-turn = 回転
option-pick-up = マップから選ぶ
brush-raise = 盛土
brush-lower = 切土
brush-level = 整地
brush-smooth = ならす
brush-ramp = 坂
brush-cliff = 崖
brush-corner = 頂点
brush-water = 水面
brush-sea = 海
brush-ground = 地面
brush-forest = 森林
ground-grass = 草地
ground-meadow = 野原
ground-woodland = 林地
ground-heath = 荒野
ground-dirt = 土
ground-sand = 砂
ground-rock = 岩
ground-snow = 雪
ground-paving = 舗装
ground-paddy = 水田
ground-farmland = 畑
palette-search = 検索
palette-trees = 樹木
palette-town = 町
palette-buy = 土地購入
palette-sell = 土地売却
area-copy = コピー
area-copied = コピーしました。どのマップにも貼り付けられます。
area-paste = 貼付
area-move = 移動
area-mirror = 反転
area-with-land = 地形ごと
area-blueprints = 設計図
area-no-blueprints = まだありません。範囲を選び、名前を付けて登録します。
area-name = 設計図の名前
area-keep = 登録
preview-buy = { $tiles }マス購入
preview-sell = { $tiles }マス売却
preview-business = { $name }  ·  今の乗降客数で1日{ $profit }
refused-name-taken = その名前はすでに使われています
refused-editor-only = エディタでのみ可能な操作です
refused-out-of-range = 地形の高さの限界を超えています
refused-not-yours = 他社の所有物です
refused-not-for-sale = その会社は売りに出ていません
refused-malformed = そのようなものは建設できません
refused-time = 時刻は47:59までです
refused-surcharge = 追加料金は200%までです
refused-not-offered = このシナリオではその車両は使えません
refused-needs-timetable = 片道の路線、運転系統、付属編成、および運転系統のある路線には時刻表が必要です
refused-gateway = 連絡口はマップの端にしか置けません
no-crossover = { $station }で折り返せません。渡り線を敷いてください
refused-deadline = 期限を開始日より前にはできません
refused-no-credit = これ以上は借りられません

## Passengers and towns

uses-homes = 住民{ $count }人
uses-jobs = 従業員{ $count }人
uses-shops = 買い物客{ $count }人
uses-school = 生徒{ $count }人
uses-sights = 観光客{ $count }人
so-many-minutes = { $minutes }分
tip-load = 乗車率
train-load = 乗客{ $load }人 / 定員{ $capacity }人
station-people = 利用状況
station-departures = 発車案内
station-nobody-near = 徒歩圏に住む人も働く人もいません。
station-within-walk = { $uses }の最寄り駅です。
station-footfall = 1日の乗降客数
station-rail-share = 住民の鉄道利用率
station-content = 希望の列車に乗れた割合
station-waiting = 待っている人
station-travel-times = ここからの所要時間を表示
station-journeys = 行き先:
line-surcharge = 追加料金 (%)
tip-surcharge = 運賃に上乗せします。急ぐ人は払い、ほかの人は遅い路線に乗ります。
too-steep-for-train = { $from }から{ $to }への勾配を登れません。もっと力のある車両か、短い編成にしてください。
too-tight-for-train = { $from }と{ $to }の間で、列車が自分の後部にぶつかります。編成を短くするか、ループを広げてください。
journey-title = { $from }から{ $to }へ
journey-next = 次の行き方
journey-choice = 鉄道か車か
journey-none = この先2時間、そこへ行く列車がないか、乗り換えの待ち時間が長すぎます。
journey-back = 帰りの行き方
journey-walk-to = { $station }まで歩く
journey-walk-on = 駅から歩く
journey-wait = 次の列車を待つ
journey-wait-for = { $time }発を待つ
journey-change = 乗り換えて次の列車を待つ
journey-change-for = { $time }発に乗り換え
journey-ride-to = { $station }まで
journey-in-all = 所要時間
journey-share = { $percent }%の人が鉄道を使います。
journey-by-road = 車なら
journey-in-queues = うち渋滞・踏切待ち
journey-feels-like = 鉄道の体感時間
rider-commuter = 通勤
rider-shopper = 買い物
rider-pupil = 通学
rider-tourist = 観光
rider-business = 出張
burden-walk = 徒歩
burden-few-trains = 家での待ち
burden-platform = ホームでの待ち
burden-ride = 乗車
burden-standing = 座れない
burden-changes = 乗り換え
burden-fare = 運賃
remedy-walk = いちばんの負担は徒歩です。人のいる場所の近くに駅を作りましょう。
remedy-few-trains = いちばんの負担は本数の少なさです。この時間帯を増発しましょう。
remedy-platform = いちばんの負担はホームでの待ちです。正確なダイヤがあれば家で待て、接続もとれます。
remedy-ride = 速い車両にするか停車駅を減らすと、乗車時間が縮みます。
remedy-standing = いちばんの負担は混雑です。増結か増発をしましょう。
remedy-changes = いちばんの負担は乗り換えです。直通の路線を走らせましょう。
remedy-fare = いちばんの負担は運賃です。
zone-farm = 農家
zone-houses = 住宅
zone-shops = 商店
zone-blocks = マンションやオフィス
zone-towers = 高層ビル
plot-walk = { $station }から徒歩{ $minutes }分
plot-access = この駅から列車で手軽に行ける住民と施設は{ $count }人分です。駅を増やし、列車を速くしたり増発したりすると増えます。
plot-crowded = 駅で積み残しが出ているため、地価が下がっています。
plot-buy = { $price }で購入
plot-sell = { $price }で売却
plot-unname = 町を削除
plot-business = 自社の事業
plot-fullness = 稼働率
plot-custom = 客は最寄り駅の乗降客です。同じ駅にある自社のほかの事業と分け合います。
prospect-water = 水面には何も建ちません。
prospect-road = 道路があると、駅から遠くまで地価が上がります。
prospect-railway = 線路を増やせるように空けてあります。
prospect-steep = 傾斜が急で建物が建ちません。整地してください。
prospect-owned = 自社の土地なので、ほかの建物は建ちません。
prospect-landmark = この建物が建て替えられることはありません。
prospect-declining = 衰退中：ここから行ける場所が少なすぎます。
prospect-no-station = 発展しません：徒歩圏に駅がありません。
prospect-no-service = 発展しません：最寄り駅から出る列車がありません。
prospect-needs-street = 道路が通じれば発展します。
prospect-grown = これ以上は発展しません。
prospect-site = { $building }を建設中です。
prospect-ripe = { $zone }が建つ条件がそろいました。駅がにぎわうほど早く着工されます。
prospect-waiting = 地価が{ $value }になると、{ $zone }が建ちます。
tip-maps = 町と乗客の分布図 ({ -key-control-maps })
map-catchment = 駅勢圏
map-value = 地価
map-population = 人口
map-unserved = 潜在需要
map-crowding = 混雑
map-time = 所要時間
scale-catchment = 徒歩{ $minutes }分 | 駅前
scale-value = 田畑 | 高層ビル
scale-population = 少ない | 1マスに{ $people }人
scale-unserved = 少ない | 鉄道で運べていない人が多い
scale-crowding = 余裕あり | 満員・積み残し
scale-traffic = 空いている | ラッシュ時に満杯
map-traffic = 道路交通
scale-time = { $station } | { $minutes }分以上。起点は駅のクリックで選べます。

## Money

account-title = 収支
account-today = 本日
account-yesterday = 前日
account-people = 乗客数
account-income = 収入
account-costs = 支出
account-profit = 利益
books-fares = 運賃収入
books-takings = 事業収入
books-running = 運行費
books-upkeep = 維持費
books-staff = 事業経費
books-interest = 支払利息
books-building = 建設費
books-trains = 車両購入
books-land = 土地
books-grants = 補助金
company-books = 帳簿
company-charts = グラフ
company-earners = 損益
company-news = 新聞
company-years = 年報
company-own = あなたの会社
company-rival-1 = 青葉鉄道
company-rival-2 = 日の出鉄道
company-rival-3 = つばめ鉄道
maker-map = 地図
maker-rules = ルール
terms-unlimited = 無制限
terms-difficulty = 難易度
terms-easy = 易しい
terms-normal = 普通
terms-hard = 難しい
tip-difficulty = 「易しい」では数日で元が取れ、町も急成長します。「普通」と「難しい」では数週間かかります
terms-offers = 依頼
terms-offers-on = 依頼が届く
tip-offers = 補助金、大学や新しい町の計画、博覧会。どれも断れます
terms-era = 時代
terms-era-on = 年が進む
tip-era = 新型車両が登場し、古い車両は傷み、自動車が手ごわくなります
terms-year = 開始年
terms-days-per-year = 1年の日数
terms-rivals = 他社
tip-rivals = コンピューターが同じ手段と価格で経営する会社
terms-strength = 強さ
terms-weak = 弱い
terms-fair = 並
terms-strong = 強い
project-college = 大学
project-hospital = 病院
project-stadium = 競技場
project-new-town = ニュータウン
offer-subsidy = { $name }は、{ $day }日目までに駅を開業した会社に{ $sum }を出します。
offer-project = { $name }の計画があります。{ $day }日目のあと、いちばん便利な駅の近くにできます。
offer-exposition = { $first }日目から{ $day }日目まで、{ $name }で夕方に博覧会が開かれます。この駅から{ $people }人を運べば{ $sum }。
offers-none = 今は依頼がありません。
offers-leading = 今のところ{ $station }です。
offers-show = 場所を見る
offers-refuse = 断る
news-year = { $year }年が終わりました。年報は会社パネルにあります。
news-new-stock = 新型車両「{ $name }」が登場しました。
news-project-built = いちばん便利な駅の近くに{ $name }ができました。
news-offer-met = { $company }が{ $name }の依頼を果たし、{ $sum }を受け取りました。
news-offer-lapsed = 依頼の期限が切れました：{ $name }
news-rival-opens = { $company }が{ $line }を開業しました。
news-rival-fails = { $company }が経営難です。会社パネルで買収できます。
line-age = 車齢{ $years }年
tip-age = 運行費は新車より{ $percent }%高くなっています
line-renew = { $price }で更新
years-renew = 古い車両をすべて{ $price }で更新
years-next = { $year }年に登場：{ $name }
years-none = 最初の年報は年の終わりに出ます。
years-best = 最も好調：{ $line }、{ $sum }
years-worst = 最も不調：{ $line }、{ $sum }
rivals-profit = 昨日の利益
rivals-buy = { $price }で買収
rivals-hint = 使用料を払えば他社の駅に乗り入れられます。赤字のまま夜を越した会社は買収できます。
company-stations = 駅
company-businesses = 事業
company-bank = 銀行
company-worth = 借入を除く資金
company-loan = 借入金（上限{ $credit }、日利{ $percent }%）
company-borrow = 限度まで
company-repay = 返済
company-set-loan = 借入額
tip-loan = 借入残高にしたい金額を入力します。
company-fares = 運賃（標準に対する%）
company-set-out = 出発
company-arrived = 到着
company-travelling = 移動中
company-gave-up = 乗車断念
tip-fares = 運賃を上げると客足が遠のき、町の発展も遅くなります。
chart-profit = 日別の利益
axis-day = 日
axis-people = 人
axis-money = 円
chart-passengers = 時間別の乗客数
trouble-debt = { $nights ->
    [0] 会社は倒産しました。
    [1] 資金がマイナスです。今夜0時に倒産します。借り入れるか、車両を売却してください。
   *[other] 資金がマイナスです。あと{ $nights }回、0時を迎えると倒産します。借り入れるか、車両を売却してください。
}

## Goals and news

goals-title = 目標
goal-population = 総人口{ $people }人
goal-town = { $town }の人口{ $people }人
goal-passengers = 24時間の乗客{ $people }人
goal-money = 借入を除く資金{ $sum }
goal-profit = 24時間の利益{ $sum }
goal-link = { $from }から{ $to }まで{ $minutes }分以内
goal-carried = 乗客の{ $percent }%が目的地に到着
goal-punctual = 定時率{ $percent }%
goal-frequency = { $town }から{ $minutes }分ごとに発車
goal-won-by = { $day }日目までに達成
advice-punctual = 直近24時間で、定刻から1分以内に発車した割合です。時刻表のある路線だけが対象です。余裕時分があると遅れを吸収できます。
advice-frequency = 直近24時間の7時から22時までで、この町からの発車間隔が最も空いた時間です。
advice-won-by = その日の終わりまでに、ほかの必須目標をすべて達成します。
goals-optional = 任意目標（評価が上がります）
tip-grades = 半分で銀、すべてで金になります。一度達成すれば有効です。
grade-bronze = 銅
grade-silver = 銀
grade-gold = 金
goal-unlinked = まだ経路がありません。目標にカーソルを合わせると理由がわかります。
advice-growth = 列車で多くの職場や店へすぐ行ける町ほど発展します。土地をクリックすると、発展の条件がわかります。
advice-passengers = 直近24時間に到着した人数です。列車の本数が多く、速く、運賃が安いほど増えます。
advice-money = 「会社」で路線ごとの収支を確認できます。借入金は資金に数えません。
advice-link = 一方の町名の位置からもう一方までの時間で、駅までの徒歩、待ち時間、実際の乗車時間、乗り換えを含みます。どちらの町名も駅勢圏内にある必要があります。乗り換えで歩けるのは、すぐ近くの駅までです。列車が時間を失っている場所は、ダイヤ ({ -key-control-diagram }) でわかります。
advice-carried = ホームで1時間待った人は乗車をあきらめます。編成を長くするか、増発してください。
news-time = { $day }日目 { $time }
goal-deadline = { $left ->
    [-1] 期限は{ $day }日目でした。
    [0] 今夜0時までに、すべて同時に達成してください。
   *[other] { $day }日目の終わりまでに、すべて同時に達成してください。
}
briefing-means = 資金は{ $money }で、{ $credit }まで借りられます。
briefing-begin = 開始
verdict-won = 見事な経営です！
verdict-won-on = { $day }日目にすべての目標を達成しました。
verdict-late = 時間切れ
verdict-late-why = すべての目標を達成する前に期限が過ぎました。
verdict-bankrupt = 倒産
verdict-bankrupt-why = 3日続けて、0時の時点で資金がマイナスでした。
verdict-next = 別のシナリオ
verdict-again = 再挑戦
verdict-go-on = 続ける
news-none = まだニュースはありません。
news-first-passengers = 最初の乗客が{ $station }に到着しました。
news-crowded = { $station }で{ $people }人が列車に乗れませんでした。増発するか、編成を長くしてください。
news-landmark = { $station }の近くに{ $building }ができました。
news-population = 人口が{ $people }人を超えました。
news-decline = 列車が足りず、{ $town }がさびれてきています。
news-solvent = 資金のマイナスが解消しました。
news-stepped-aside = { $station }で、他の列車を通すために列車が線路から退避しました。ホームや行き違い設備を増やすか、列車を減らしてください。
news-failure = { $train }が故障しました。修理に{ $minutes }分かかります。
news-snow = 雪の予報です。明日は終日、徐行運転になります。
news-work-dropped = 列車の通過を待っていた工事ができなくなったため、費用を払い戻しました。
news-shut-crossing = { $town }で「開かずの踏切」への不満が高まり、町の発展が鈍っています。
news-festival = 明日、{ $station }でお祭りがあります。16:00から人が集まり、20:00から帰り始めます。
news-goal = 目標達成：{ $goal }
news-days-left = { $days ->
    [1] 今日が最終日です。
   *[other] 残り{ $days }日です。
}

## Tutorial

lesson-step = ステップ { $step }/{ $steps }
lesson-next = 次へ
lesson-skip = 省略

## Names of content

name-commuter = 通勤形電車
name-railcar = 気動車
name-tank = タンク機関車
name-interurban = 木造電車
name-steam_express = 蒸気急行
name-mountain_steam = 山岳蒸気列車
name-riveted = 旧形電車
name-railbus = ガソリンカー
name-streamliner = 流線形電車
name-diesel_express = 特急形気動車
name-bullet = 弾丸列車
name-panorama = 展望特急
name-mountain = 登山電車
name-double_deck = 2階建て電車
name-battery = 蓄電池電車
name-arrow = 次世代高速列車
name-suburban = 近郊形電車
name-subway = 地下鉄電車
name-tram_train = トラムトレイン
name-express = 特急形電車
name-tilting = 振り子式特急
name-highspeed = 高速列車
name-diesel = 客車列車
name-bus = 路線バス
name-quarry = 石灰石鉱山
name-cement_works = セメント工場
name-forestry = 伐採場
name-sawmill = 製材所
name-builders_yard = 資材置場
name-oil_port = 石油基地
name-oil_depot = 油槽所
name-farm_coop = 農協集荷場
name-fishing_port = 漁港
name-market = 卸売市場
name-works = 部品工場
name-container_port = コンテナ港
name-electric_loco = 電気機関車
name-diesel_loco = ディーゼル機関車
name-heavy_loco = 大型電気機関車
name-shunter = 入換機関車
name-limestone = 石灰石
name-cement = セメント
name-logs = 原木
name-timber = 木材
name-oil = 石油
name-produce = 青果
name-fish = 鮮魚
name-containers = コンテナ
name-hopper = ホッパ車
name-cement_wagon = セメント車
name-stake_wagon = 長物車
name-tank_wagon = タンク車
name-cold_van = 冷蔵車
name-container_flat = コンテナ車
name-carriage = 客車
name-minibus = 小型バス
name-double_decker = 2階建てバス
name-coach = 高速バス
name-tram = 低床電車
name-bogie_tram = ボギー電車
name-heritage_tram = レトロ電車
name-light = 軽便列車
name-tree_broadleaf = ケヤキ
name-tree_poplar = ポプラ
name-tree_bamboo = 竹
name-tree_cedar = 杉
name-tree_pine = 松
name-tree_cherry = 桜
name-tree_maple = モミジ
name-tree_orchard = 果樹
name-farmhouse = 農家
name-barn = 納屋
name-house_gabled = 切妻の家
name-house_hipped = 寄棟の家
name-house_modern = モダン住宅
name-house_old = 古民家
name-house_twin = 二軒並びの家
name-house_corner = 角地の家
name-shop_awning = 八百屋
name-shop_row = 長屋店舗
name-shop_corner = 角の商店
name-convenience_store = コンビニ
name-bathhouse = 銭湯
name-flats_small = アパート
name-inn = 旅館
name-flats_balcony = マンション
name-flats_stepped = 段状マンション
name-flats_slab = 団地
name-office_small = オフィスビル
name-office_brick = レンガのビル
name-building_signs = 雑居ビル
name-hotel_small = ビジネスホテル
name-car_park = 立体駐車場
name-park = 公園
name-tower_slim = 高層オフィス
name-tower_flats = 高層マンション
name-tower_glass = ガラスのタワー
name-tower_stepped = 石造りの摩天楼
name-tower_round = 円形タワー
name-department_store = 百貨店
name-castle = 城
name-factory = 工場
name-ferris_wheel = 観覧車
name-fishing_boat = 漁船
name-harbour_crane = 港湾クレーン
name-lighthouse = 灯台
name-market_hall = 市場
name-school = 学校
name-shrine = 神社
name-station_hall = 赤レンガ駅舎
name-station_house = 駅舎
name-temple = 寺院
name-warehouse = 倉庫
name-farmhouse_thatched = 合掌造り
name-greenhouse = 温室
name-rice_store = 米蔵
name-farm_silo = サイロ
name-house_bungalow = 平屋
name-house_narrow = 狭小住宅
name-house_terrace = テラスハウス
name-house_garden = 屋敷
name-house_shed_roof = 片流れの家
name-house_machiya = 町家
name-house_western = 洋館
name-apartment_wooden = 木造アパート
name-shop_ramen = ラーメン屋
name-shop_florist = 花屋
name-post_office = 郵便局
name-petrol_station = 給油所
name-pachinko = パチンコ店
name-clinic = 診療所
name-police_box = 交番
name-shop_arcade = 商店街
name-cafe_terrace = カフェ
name-workshop = 町工場
name-school_small = 小学校
name-supermarket = スーパー
name-flats_corner = 角地マンション
name-flats_courtyard = 中庭マンション
name-office_ribbon = 流線形ビル
name-bank = 銀行
name-cinema = 映画館
name-hospital = 病院
name-town_hall = 役場
name-tower_twin = ツインタワー
name-tower_needle = 尖塔タワー
name-tower_terrace = テラスタワー
name-tower_slab = 板状タワー
name-tower_crown = クラウンタワー
name-factory_chimney = レンガの工場
name-hotel_grand = グランドホテル
name-onsen = 温泉宿
name-pagoda = 五重塔
name-stadium = スタジアム
name-building_site = 工事現場
name-building_frame = 鉄骨
name-building_crane = タワークレーン
name-vacant_lot = 空き地

## The timetable workbench

bench-title = ダイヤ
bench-open = ダイヤ ({ -key-control-diagram })
bench-no-route = この路線には走れる線路がありません。
pane-conflicts = { $count ->
    [0] 競合
   *[other] 競合 ({ $count })
}
pane-platforms = 番線
pane-solver = 作成
pane-rehearsal = 試運転
pane-delays = 遅延
pane-duties = 運用
duties-none = この路線には、今日の時刻表の列車がありません。
duties-summary = 今日の{ $trips }本には最少で{ $needed }編成が必要です（保有{ $trains }編成）。破線は回送です。
duties-train = 運用{ $number }
duties-turn = { $trip }、{ $time }に{ $station }で運用終了
trip-name = { $time }発 { $line }
platform-number = { $number }番線
diagram-move-all = 全列車を移動
diagram-move-one = 1本移動
diagram-now = 現在
diagram-trip = { $trip }  ·  ドラッグで移動、クリックで追跡、右クリックで運休
diagram-cancelled = { $trip }は運休  ·  右クリックで取り消し
diagram-stop = { $trip }  ·  ドラッグで停車時間を延長、右クリックで通過
diagram-pass = { $trip }  ·  右クリックでここに停車
diagram-ran = { $train }  ·  クリックで追跡
diagram-longer = 停車 { $seconds }秒
diagram-later = { $minutes }分
diagram-help = 細いスジは計画、太いスジは実績です。灰色の帯は単線区間で、ここではスジを交差させられません。スジや停車部分をドラッグすると計画を変更できます。背景の右クリックで臨時列車を追加、ドラッグでスクロール、ホイールでズームします。
conflict-none = 今後24時間に競合はありません。
conflict-untimed = { $count ->
    [1] { $lines }には時刻表がないため、競合を調べられません。「作成」で自動作成できます。
   *[other] { $lines }にはいずれも時刻表がないため、競合を調べられません。「作成」で自動作成できます。
}
conflict-opposing = { $from }・{ $to }間で、{ $first }と{ $second }が同じ線路を使おうとしています。
conflict-headway = { $from }・{ $to }間で、{ $first }が先行の{ $second }に近づきすぎます。
conflict-platform = { $from }で、{ $first }の入るホームを{ $second }がふさいでいます。
conflict-turn = { $first }に使う編成がありません。{ $second }が{ $from }での折り返しに間に合いません。
conflict-mark = { $time } { $kind ->
    [0] 進路競合
    [1] 間隔不足
    [2] 番線競合
   *[3] 編成不足
}
solver-every = 間隔
solver-minutes = 分
solver-solve = 計算
solver-help = 路線ごとの運転間隔を指定すると、競合のない時刻、行き違い、追い越しを自動で求めます。チェックを外した路線の時刻表には支障しないように組みます。
solver-solved = { $trains }編成で、競合なく運転できます。
solver-use = この時刻表を採用
solver-off-peak = ラッシュ時以外は半分の本数
solver-loops = 駅のない待避線{ $count }か所で行き違いや待避をします。
solver-nearest = 収まる最も近い案（{ $minutes }分間隔）を採用
solver-refund = { $sum } 返金
solver-full-track = ダイヤが組めません。ネックは{ $from }・{ $to }間の線路で、必要な占有率は{ $load }%です。
solver-full-station = ダイヤが組めません。ネックは{ $from }のホームで、必要な占有率は{ $load }%です。
solver-no-remedy = 待避線やホームを少し足すだけでは足りないか、造る場所がありません。本数を減らすか、複線にしてください。
solver-out-of-step = 間隔は、すべて同じにするか、いちばん長い間隔をほかの倍数にすると収まりやすくなります。
solver-undecided = 組めるかどうか判定できませんでした。間隔を広げるか、一度に計算する路線を減らしてください。
solver-new-station = 新駅
solver-platform = { $station }にホームを増設
solver-loop = { $from }・{ $to }間に待避線のある駅を新設
solver-build = 建設して採用
rehearsal-help = 試案を始めると時間が止まります。時刻表の変更、車両の購入、線路の敷設を行うと、変更した場合としない場合の今後24時間を裏で試運転します。結果を見て確定するか、破棄してください。破棄すれば費用はかかりません。
rehearsal-begin = 試案を開始
rehearsal-running = 今後24時間を試運転中…
rehearsal-change = { $before } › { $after }
rehearsal-gave-up = 乗車断念
rehearsal-load = 最大乗車率
rehearsal-journey = 全線所要
draft-summary = { $steps ->
    [0] 試案：変更はまだありません。時間は止まっています。
   *[other] 試案：変更{ $steps }件、費用{ $cost }。時間は止まっています。
}
draft-commit = 確定
draft-discard = 破棄
delays-punctual = 定時率
delays-worst = 最大遅延
delays-places = 遅延の発生場所
delays-none = 遅れている列車はありません。
delays-no-record = 時刻表のある列車が発車すると、記録が表示されます。
delays-trains = 遅れている列車です。クリックすると原因がわかります。
late-at = { $station }で
late-before = { $station }の手前で
late-for-train = { $train }は{ $place }{ $other }を{ $minutes }分待ちました。
late-for-punctual = { $train }は{ $place }{ $other }を{ $minutes }分待ちました。時刻が競合しています。
late-standing-in = { $train }は{ $other }の代走のため、{ $place }発車が{ $minutes }分遅れました。
late-held = { $train }は指令により{ $place }{ $minutes }分抑止されました。
late-failure = { $train }は故障のため{ $place }{ $minutes }分止まりました。
late-crowding = { $train }は混雑のため{ $place }{ $minutes }分遅れました。
late-no-route = { $train }は進む線路がなく、{ $place }{ $minutes }分止まりました。
late-turn = { $train }は折り返しの編成が間に合わず、{ $place }発車が{ $minutes }分遅れました。
export-title = 出力
export-diagram = このダイヤ (SVG)
export-line = { $name }の時刻表 (CSV)
export-station = { $name }の発車時刻表 (CSV)

## Keys

control-up = 上へ移動
control-left = 左へ移動
control-down = 下へ移動
control-right = 右へ移動
control-turn-left = 左に回転
control-turn-right = 右に回転
control-zoom-in = 拡大
control-zoom-out = 縮小
control-cut-higher = 断面を上げる
control-cut-lower = 断面を下げる
control-see-through = 透過
control-minimap = ミニマップ
control-fly = ミニマップ内を飛行
control-plan = 平面図
control-maps = 分布図
control-reservations = 進路表示
control-pause = 一時停止
control-speed-one = 速度 1×
control-speed-two = 速度 4×
control-speed-three = 速度 16×
control-speed-four = 速度 64×
control-speed-five = 最速
control-diagram = ダイヤ
control-raise = 上げる・回転
control-lower = 下げる・反転
control-start-line = 新路線の運行開始
control-clear = 選択範囲を撤去
control-switch = エディタ切り替え
control-help = ヘルプ
control-statistics = 描画統計
control-screenshot = 画面の撮影
settings-keys = キー
settings-keys-hint = 変更するキーをクリックし、新しいキーを押します。使用中のキーなら、割り当てが入れ替わります。
settings-keys-press = キー入力…
settings-keys-reset = 初期設定に戻す

## Light, seasons, sound and language

settings-general = 全般
settings-language = 言語
# In English: it shows only when Japanese cannot be drawn.
settings-no-font = Japanese needs a font such as Noto Sans CJK or M+. On Debian or Ubuntu, install fonts-mplus.
settings-season = 季節
settings-weather = 天候
weather-clouds = 雲の影
weather-rain = 雨
weather-snow = 雪
weather-mist = 朝もや
menu-photo = 撮影モード
photo-take = 撮影する
photo-time-lapse = タイムラプス
photo-time-lapse-tip = ゲームを開いてから今までのこの場所の変化を、動く画像として保存します
photo-done = 終了
settings-calendar = 暦どおり
season-spring = 春
season-summer = 夏
season-autumn = 秋
season-winter = 冬
settings-volume = 音量
settings-volume-railway = 列車とベル
settings-volume-building = 建設
tip-see-through = 樹木を透過、もう一度で建物も透過 ({ -key-control-see-through })
picture-baking = 描画中…

## Players' own content

settings-content = 自作データ
settings-content-copy = フォルダのパスをコピー
content-reloaded = 自作データが変更されたため、読み込み直しました。
content-skipped = 読み飛ばしました：{ $why }

## Damage

ask-fall-back = 「{ $name }」（{ $time }）は破損していません。ほかの保存データはロード画面にあります。
ask-fall-back-yes = それを開く
ask-rescued = 前回、Ensen が予期せず終了しました。ゲームは「{ $name }」として保存されています。
refused-departures = このダイヤは時間帯と個別の発車が多すぎます
refused-too-many = 路線または列車の数が上限に達しています

## 貨物

map-freight = 貨物
scale-freight = 破線はトラック、実線は鉄道です。両端から4マス以内に駅を置き、路線で結びましょう。
scale-no-industry = この地図にはまだ産業がありません。建設ツールで設立できます。
so-many-tonnes = { $tonnes } t
tonnes-a-day = 1日 { $tonnes }
industry-makes = 出荷: { $cargo }
industry-takes = 入荷: { $cargo }
industry-of-town = { $town }の{ $name }
industry-stock = 鉄道で届いた在庫
industry-output = 1日の出荷量
industry-price = 1 tあたりの運賃
industry-customer = 届け先
industry-by-rail = 鉄道で届いた割合
industry-by-lorry = すべてトラックで運ばれています。4マス以内の駅から届け先の駅へ貨車を走らせましょう。
industry-no-customer = この地図には届け先がありません。
industry-growth = 出荷の{ $percent }%を鉄道で届けた日には成長します。
industry-neglected = 鉄道での輸送が少なすぎます。3日続くと縮小します。
industry-builders = 在庫がある間、周辺の町は速く高く発展し、線路の建設費も下がります。
industry-flows = 貨物の流れを見る
contract = { $time }までに{ $from }から{ $to }へ{ $cargo }をあと{ $tonnes }運ぶと{ $bonus }
cargo-for = { $cargo } { $tonnes }（{ $to }行き）
cargo-late = { $cargo } { $tonnes }（{ $to }行き、期限切れ）
station-no-cargo = 貨物はありません。合う貨車の路線が届け先までつながると集まります。
wagon-add = 貨車・客車をつなぐ
wagon-seats = { $people }人
line-engines = 機関車
locomotive-summary = { $name } · { $speed } km/h · { $power } kW · { $price }
haul-level = 満載で{ $tonnes }、最高{ $speed } km/h
haul-climb = 満載で{ $tonnes }、{ $gradient }‰の上りで{ $speed } km/h
haul-run-up = 満載で{ $tonnes }、{ $gradient }‰の上りでは起動できません。機関車を増やしましょう。
line-find-path = スジを探す
tip-find-path = ラッシュを避け、待避を使って、ダイヤのある列車の間に必要な本数を入れます。
line-no-path = ほかの列車の間に入りません。この列車が収まる待避線を増やしましょう。
stop-full-load = 満載まで待つ
stop-full-load-minutes = 分まで
wait-loading = { $station }で積み込み中（{ $time }まで）
wait-handling = { $station }で荷役中
service-drop = 貨車を切り離す駅
service-drop-name = { $line }（{ $station }行き貨車）
option-freight = 貨物
option-wired = 電化
tip-wired = 非電化の線路は建設費も維持費も安くなりますが、ディーゼル車しか走れません。
option-rewire = 架線
hint-wire = 線路に沿ってドラッグします。
preview-wire = 電化する
preview-unwire = 撤去する
preview-terminal = { $station }: { $industries }
preview-terminal-idle = { $station }: 4マス以内に産業がありません
no-wire = { $from }から{ $to }までに非電化の区間があります。電化するか、ディーゼル車を選びましょう。
refused-wagons = 機関車は4両、貨車は40両までです
refused-needs-hills = 山すそが必要です
refused-needs-woods = 周りに森が必要です
refused-needs-shore = 岸辺が必要です
refused-needs-town = 近くに町が必要です
plot-materials = 資材が鉄道で届いています。町は速く高く発展し、線路の建設費は{ $percent }%下がります。
goal-freight = 24時間で貨物{ $tonnes }
advice-freight = 貨物の地図で荷主がわかります。長い列車ほど1本で多く運べます。
maker-industries = 産業
news-industry-grows = 鉄道のおかげで{ $name }が成長しています。
news-industry-warns = 鉄道での輸送が増えなければ、{ $name }は2日後に縮小します。
news-industry-shrinks = { $name }が縮小しています。
news-industry-offers = { $name }が輸送契約を募っています。条件は貨物の地図で見られます。
news-industry-pays = { $name }から契約の報奨金が入りました。
