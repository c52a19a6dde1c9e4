; The build compiles this, so that the executable's bytecode covers what clang most often writes.

%struct.entry = type { i32, ptr }

@format = private unnamed_addr constant [4 x i8] c"%d\0A\00", align 1
@calls = internal global i32 0, align 4

declare i32 @printf(ptr nocapture noundef readonly, ...) #0

define dso_local i32 @total(ptr noundef %list) local_unnamed_addr #0 {
start:
  %empty = icmp eq ptr %list, null
  br i1 %empty, label %report, label %visit

visit:
  %entry = phi ptr [ %list, %start ], [ %next, %visit ]
  %sum = phi i32 [ 0, %start ], [ %added, %visit ]
  %count = load i32, ptr %entry, align 8, !tbaa !0
  %scaled = shl nsw i32 %count, 2
  %added = add nsw i32 %scaled, %sum
  %link = getelementptr inbounds %struct.entry, ptr %entry, i64 0, i32 1
  %next = load ptr, ptr %link, align 8
  %last = icmp eq ptr %next, null
  br i1 %last, label %report, label %visit

report:
  %result = phi i32 [ 0, %start ], [ %added, %visit ]
  %written = tail call i32 (ptr, ...) @printf(ptr noundef nonnull @format, i32 noundef %result)
  store i32 %written, ptr @calls, align 4
  ret i32 %result
}

attributes #0 = { nounwind uwtable "no-trapping-math"="true" }

!0 = !{!"int"}
